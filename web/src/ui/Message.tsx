import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import { relink } from "../flow/addFiles";
import { setSetting } from "../flow/document";
import { edit, useFlow } from "../flow/store";
import type { Choice } from "../generated/types";

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

interface Props {
  level: keyof typeof ICONS;
  text: string;
  node?: string | null;
  choices?: Choice[];
  code?: string;
}

/** A notice or an error, with the one-click answers that it offers. */
export function Message({ level, text, node, choices = [], code }: Props) {
  const path = useFlow(({ flow }) => flow.nodes.find(({ id }) => id === node)?.settings?.path);
  const Icon = ICONS[level];
  return (
    <div className="message" data-level={level} role={level === "error" ? "alert" : "note"}>
      <Icon size={15} />
      <div>
        <p>{text}</p>
        {code === "file_missing" && typeof path === "string" && path && (
          <div className="choices">
            <button type="button" onClick={() => relink(path)}>
              Link the file
            </button>
          </div>
        )}
        {node && choices.length > 0 && (
          <div className="choices">
            {choices.map(({ label, path, value, node: owner }) => (
              <button
                type="button"
                key={label}
                onClick={() => edit((flow) => setSetting(flow, owner ?? node, path, value))}
              >
                {label}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
