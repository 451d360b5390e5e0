/** The selected node's settings, notices and error. */
import { Trash2, X } from "lucide-react";
import { useRef } from "react";
import { MAIN, removeNode, setSetting, specOf } from "../flow/document";
import { useIncoming, useInspection } from "../flow/inspection";
import { isUnfinished, useProblem } from "../flow/problems";
import { edit, select } from "../flow/store";
import type { FlowNode } from "../generated/types";
import { IconButton } from "../ui/IconButton";
import { Message } from "../ui/Message";
import { NodeIcon } from "../ui/NodeIcon";
import { clearedBy, Facts } from "./context";
import { Form } from "./Form";
import { Inputs } from "./Inputs";
import { Sheet, type SheetValue } from "./Sheet";

export function Drawer({ node }: { node: FlowNode }) {
  const spec = specOf(node.type);
  const state = useInspection((all) => all.nodes.get(node.id));
  const problem = useProblem(node.id);
  const incoming = useIncoming(node);
  const settings = node.settings ?? {};
  // Settings that depend on what was detected must not vanish while a half-typed one makes the node fail.
  const found = useRef({ detected: {}, suggestions: {} });
  if (state && Object.keys(state.detected).length > 0) found.current = state;
  const { detected, suggestions } = found.current;

  const change = (changes: object) =>
    edit(
      (flow) => Object.entries(changes).reduce((rest, [key, value]) => setSetting(rest, node.id, [key], value), flow),
      `${node.id} ${Object.keys(changes)}`,
    );
  const typeField = spec?.fields.find((field) => field.editor === "sheet")?.fields.find((part) => part.key === "type");

  return (
    <aside className="drawer" aria-label="Settings">
      <header>
        <NodeIcon spec={spec} />
        <h2>{spec?.title ?? node.type}</h2>
        <IconButton icon={Trash2} label="Delete node" onClick={() => edit((flow) => removeNode(flow, node.id))} />
        <IconButton icon={X} label="Close" onClick={() => select(null)} />
      </header>
      <div className="drawer-body">
        <p className="help">{spec?.help}</p>
        {!spec?.optional && <Inputs node={node} />}
        <div className="notices">
          {state?.notices
            .toSorted((a, b) => Number(a.level === "info") - Number(b.level === "info"))
            .map((notice) => (
              <Message key={notice.text} {...notice} node={node.id} />
            ))}
        </div>
        <Facts value={{ incoming, outgoing: state?.outputs[MAIN] ?? [], settings, detected, suggestions }}>
          {typeField ? (
            <Sheet
              columns={[]}
              rows={[]}
              {...(settings as Partial<SheetValue>)}
              typeField={typeField}
              onChange={change}
            />
          ) : (
            <Form
              fields={spec?.fields ?? []}
              values={settings}
              onChange={(key, value) =>
                change({ ...clearedBy(spec?.fields ?? [], settings, key, value), [key]: value })
              }
            />
          )}
        </Facts>
        {spec?.optional && <Inputs node={node} />}
      </div>
      {problem?.node === node.id && (
        <footer>
          <Message {...problem} level={isUnfinished(problem) ? "info" : "error"} text={problem.message} />
        </footer>
      )}
    </aside>
  );
}
