import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** The empty state of a screen, which tells the user how to get started. */
export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon size={28} strokeWidth={1.5} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}
