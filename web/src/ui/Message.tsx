import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

export interface MessageProps {
  level: keyof typeof ICONS;
  text: string;
}

export function Message({ level, text, isCode, children }: MessageProps & { isCode?: boolean; children?: ReactNode }) {
  const Icon = ICONS[level];
  return (
    <div className="message" data-level={level} role={level === "error" ? "alert" : "note"}>
      <Icon size={15} />
      <div>
        <p data-code={isCode}>{text}</p>
        {children}
      </div>
    </div>
  );
}
