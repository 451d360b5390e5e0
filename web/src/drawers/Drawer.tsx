/** The selected node's settings, notices and error. */

import { Trash2, X } from "lucide-react";
import { useRef } from "react";
import { deleteSelection } from "../flow/commands";
import { hasSecret, revealNodeSecrets } from "../flow/credentials";
import { withSettings } from "../flow/dependentSettings";
import { changeNode, MAIN, portsOf, specOf } from "../flow/document";
import { useIncoming, useInspection } from "../flow/inspection";
import { useReadonly } from "../flow/limits";
import { isSame } from "../flow/merge";
import { useProblem } from "../flow/problems";
import { edit } from "../flow/store";
import { onUndoKeys } from "../flow/undoKeys";
import type { FieldSpec, FlowNode } from "../generated/types";
import { StepHelpButtons } from "../help/entries";
import { FailureMessage, NoticeMessage } from "../notices/Notices";
import { LayoutButton } from "../rawsheet/LayoutButton";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/IconButton";
import { lazyPart } from "../ui/lazyPart";
import { Message } from "../ui/Message";
import { NodeIcon } from "../ui/NodeIcon";
import { Actions } from "./Actions";
import type { SheetValue } from "./cells";
import { DrawerContext, type Values } from "./context";
import { Form } from "./Form";
import { GroupChoice } from "./GroupChoice";
import { Inputs } from "./Inputs";
import { SaveIn } from "./SaveIn";
import { StepTitle } from "./StepTitle";
import { Swap } from "./Swap";

const Sheet = lazyPart(async () => (await import("./Sheet")).Sheet);

/** The settings that every kind of node has. */
function Common({ node, canCache }: { node: FlowNode; canCache: boolean }) {
  const change = (part: Partial<FlowNode>) =>
    edit((flow) => changeNode(flow, node.id, () => part), `${node.id} ${Object.keys(part)}`);
  return (
    <>
      <label className="field">
        Description
        <input
          placeholder="Shown on the canvas"
          value={node.description ?? ""}
          onChange={({ target }) => change({ description: target.value || undefined })}
        />
      </label>
      <GroupChoice node={node} />
      {canCache && (
        <div className="field">
          <label className="check">
            <input
              type="checkbox"
              checked={node.cache ?? false}
              onChange={({ target }) => change({ cache: target.checked || undefined })}
            />
            Cache results
          </label>
          <p className="help">Later steps share its rows, and previews keep them until it or its input changes.</p>
        </div>
      )}
    </>
  );
}

/** Inactive settings are saved and shared with the flow, so the user must be able to see and remove them. */
function Inactive({ node, fields }: { node: FlowNode; fields: FieldSpec[] }) {
  const labels = Object.keys(node.inactive ?? {}).map((key) => fields.find((field) => field.key === key)?.label ?? key);
  if (labels.length === 0) return null;
  return (
    <div className="row">
      <p className="help spacer">Kept in the flow for when you switch back: {labels.join(", ")}.</p>
      <IconButton
        icon={X}
        label="Forget the unused settings"
        onClick={() => edit((flow) => changeNode(flow, node.id, () => ({ inactive: {} })))}
      />
    </div>
  );
}

export function Drawer({ node, onClose }: { node: FlowNode; onClose(): void }) {
  const spec = specOf(node.type);
  const state = useInspection((all) => all.nodes.get(node.id));
  const problem = useProblem(node.id);
  const failure = problem?.node === node.id ? problem : null;
  const readonly = useReadonly(node.id);
  const incoming = useIncoming(node);
  const [settings, fields] = [revealNodeSecrets(node).settings ?? {}, spec?.fields ?? []];
  // Settings that depend on what was detected must not vanish while a half-typed one makes the node fail.
  const found = useRef({ detected: {}, suggestions: {} });
  if (state && Object.keys({ ...state.detected, ...state.suggestions }).length > 0) found.current = state;
  const { detected, suggestions } = found.current;

  const change = (changes: Values, gesture = "") =>
    edit((flow) => withSettings(flow, node.id, changes), gesture && `${node.id} ${gesture}`);
  const columnFields = fields.find((field) => field.editor === "sheet")?.fields;
  const isWide = fields.some(
    ({ editor, when }) => ["sheet", "python", "sql"].includes(editor ?? "") && Object.keys(when).length === 0,
  );
  // A single connected input is obvious on the canvas, so it goes under "More settings".
  const showsInputsFirst = !spec?.optional && (spec?.variadic || spec?.inputs.length !== 1 || !node.inputs?.[0]);

  return (
    <aside className="drawer" aria-label="Settings" data-roomy={isWide} onKeyDown={onUndoKeys}>
      <header>
        <NodeIcon spec={spec} />
        <StepTitle node={node} />
        <StepHelpButtons node={node} />
        <IconButton icon={Trash2} label="Delete step" disabled={readonly} onClick={deleteSelection} />
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {/* With every field disabled, the keyboard must still be able to scroll it. */}
      <div className="drawer-body" tabIndex={readonly ? 0 : undefined}>
        <fieldset key={`${readonly}`} disabled={readonly}>
          <p className="help">{spec?.help}</p>
          {showsInputsFirst && <Inputs node={node} />}
          <DrawerContext
            value={{
              source: portsOf(node)[0],
              incoming,
              outgoing: state?.outputs[MAIN] ?? [],
              settings,
              detected,
              suggestions,
              failure,
            }}
          >
            {node.type === "write" && <SaveIn node={node} />}
            {spec && <Actions node={node.id} spec={spec} />}
            <LayoutButton node={node.id} />
            <Boundary name="The settings" resetKey={node.settings}>
              {columnFields && (
                <Sheet
                  columns={[]}
                  rows={[]}
                  {...(settings as Partial<SheetValue>)}
                  fields={columnFields}
                  onChange={change}
                />
              )}
              <Form
                fields={fields.filter((field) => field.editor !== "sheet")}
                values={settings}
                onChange={(key, value) => change({ [key]: value }, key)}
              >
                {!showsInputsFirst && <Inputs node={node} />}
                <Common node={node} canCache={spec?.group !== "Input" && spec?.group !== "Output"} />
              </Form>
              <Inactive node={node} fields={fields} />
            </Boundary>
          </DrawerContext>
        </fieldset>
      </div>
      {/* Below the settings, which then stay where they are as messages come and go. */}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <footer tabIndex={0}>
        {!readonly && <Swap node={node} />}
        {failure && <FailureMessage failure={failure} />}
        {hasSecret(node) && (
          <Message
            level="info"
            text="Its credential is kept as a secret. It is not saved, so enter it again after a reload."
          />
        )}
        {state?.notices
          // Hide a notice that offers the same choices as the error.
          .filter(({ choices }) => choices.length === 0 || !isSame(choices, failure?.choices))
          .toSorted((a, b) => Number(a.level === "info") - Number(b.level === "info"))
          .map((notice) => (
            <NoticeMessage key={notice.text} {...notice} node={node.id} />
          ))}
      </footer>
    </aside>
  );
}
