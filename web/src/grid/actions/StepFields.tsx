/** The few settings of a pending step that its action asks for, drawn as in the step's own drawer. */
import { DrawerContext, visibleFields } from "../../drawers/context";
import { Form } from "../../drawers/Form";
import { withSettings } from "../../flow/dependentSettings";
import { emptyFlow, escapeParameters, specOf } from "../../flow/document";
import type { PendingStep, Source } from "../../flow/pendingStep";
import type { ColumnInfo, Failure, FlowDocument, StepEffect } from "../../generated/types";

/** Changes a pending step with a function that edits a step of a flow. */
export function changeStep(step: PendingStep, change: (flow: FlowDocument, id: string) => FlowDocument): PendingStep {
  return change({ ...emptyFlow(), nodes: [{ ...step, id: "" }] }, "").nodes[0] as PendingStep;
}

interface Props {
  step: PendingStep;
  onChange(step: PendingStep): void;
}

interface FieldsProps extends Props {
  keys: string[];
  source: Source;
  columns: ColumnInfo[];
  /** The columns whose types the form offers to set. */
  outgoing: ColumnInfo[];
  effect: StepEffect | undefined;
  failure: Failure | undefined;
}

export function StepFields({ step, keys, source, columns, outgoing, effect, failure, onChange }: FieldsProps) {
  const { settings, type } = step;
  const { detected = {}, suggestions = {} } = effect ?? {};
  const fields = visibleFields(specOf(type)?.fields ?? [], settings, detected)
    .filter(({ key }) => keys.includes(key))
    .map((field) => ({ ...field, when: {}, advanced: false }));
  return (
    <DrawerContext
      value={{ source, incoming: [columns], outgoing, settings, detected, suggestions, failure: failure ?? null }}
    >
      <Form
        fields={fields}
        values={settings}
        onChange={(key, value) => onChange(changeStep(step, (flow, id) => withSettings(flow, id, { [key]: value })))}
      />
    </DrawerContext>
  );
}

/** A new name for each of these columns, in a Select. */
export function NewNames({ step, names, onChange }: Props & { names: string[] }) {
  const listed = step.settings.columns as Array<{ name: string; rename?: string }>;
  return names.map((name) => {
    const index = listed.findIndex((column) => column.name === escapeParameters(name));
    const rename = (text: string) => listed.with(index, { name: escapeParameters(name), rename: text });
    return (
      <label key={name} className="field">
        {names.length > 1 ? `New name of ${name}` : "New name"}
        <input
          value={listed[index]?.rename}
          placeholder={name}
          spellCheck={false}
          onChange={({ target }) => onChange({ ...step, settings: { columns: rename(target.value) } })}
        />
      </label>
    );
  });
}
