import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import { setSetting } from "../flow/document";
import { edit } from "../flow/store";
import type { Choice } from "../generated/types";

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

interface Props {
  level: keyof typeof ICONS;
  text: string;
  node?: string | null;
  choices?: Choice[];
}

/** A notice or an error, with the one-click answers that it offers. */
export function Message({ level, text, node, choices = [] }: Props) {
  const Icon = ICONS[level];
  return (
    <div className="message" data-level={level} role={level === "error" ? "alert" : "note"}>
      <Icon size={15} />
      <div>
        <p>{text}</p>
        {node && choices.length > 0 && (
          <div className="choices">
            {choices.map(({ label, path, value }) => (
              <button type="button" key={label} onClick={() => edit((flow) => setSetting(flow, node, path, value))}>
                {label}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
