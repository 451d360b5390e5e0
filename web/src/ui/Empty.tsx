import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** A screen that has nothing to show yet says how to fill it. */
export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon size={28} strokeWidth={1.5} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
