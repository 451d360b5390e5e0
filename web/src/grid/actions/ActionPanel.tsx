/** The open action: its settings, what it would do, and the buttons that apply or cancel it. */
import { useEffect, useId, useRef } from "react";
import { withChoice } from "../../flow/dependentSettings";
import { specOf } from "../../flow/document";
import type { Source } from "../../flow/pendingStep";
import { isUnfinished } from "../../flow/problems";
import type { Choice, StepEffect } from "../../generated/types";
import { Boundary } from "../../ui/Boundary";
import { Message, type MessageProps } from "../../ui/Message";
import { NodeIcon } from "../../ui/NodeIcon";
import { pluralize } from "../../ui/words";
import type { Result } from "../usePreview";
import { changeStep, NewNames, StepFields } from "./StepFields";
import type { ActionState } from "./useAction";

function summaryOf({ removed, joined }: StepEffect, before: Result, after: Result, type: string): string {
  if (after.basis === "provisional") return "From the first rows alone. The full result follows.";
  const areCounted = before.basis === after.basis && after.basis !== "huge";
  const lost = removed.length > 2 ? pluralize(removed.length, "column") : removed.map((name) => `"${name}"`).join(", ");
  const rows = `${before.height.toLocaleString("en")} → ${pluralize(after.height, "row")}.`;
  return [
    areCounted && before.height !== after.height && rows,
    lost && `Removes ${lost}.`,
    `${joined ? "Joins the" : "Adds a step:"} ${specOf(type)?.title}${joined ? " step" : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface Props {
  source: Source;
  before: Result;
  action: ActionState;
  onClose(): void;
}

export function ActionPanel({ source, before, action: state, onClose }: Props) {
  const { step, setStep, effect, failure, preview } = state;
  const { action, columns } = state.opened as NonNullable<typeof state.opened>;
  const { Panel, fields } = action;
  const [form, titleId] = [useRef<HTMLFormElement>(null), useId()];
  // The first text to type, or else Apply, so that Enter applies at once.
  useEffect(() => {
    const text = form.current?.querySelector<HTMLInputElement>(".action-body input:not([type=checkbox])");
    (text ?? form.current?.querySelector<HTMLElement>(".primary:enabled") ?? form.current)?.focus();
    text?.select();
  }, [form]);

  const message = ({ level, text }: MessageProps, choices: Choice[]) => (
    <Message key={text} level={level} text={text}>
      <div className="choices">
        {choices
          // A choice that changes another step belongs to the drawer.
          .filter((choice) => !choice.node)
          .map((choice) => (
            <button
              type="button"
              key={choice.label}
              onClick={() => {
                if (step) setStep(changeStep(step, (flow, id) => withChoice(flow, id, choice)));
                form.current?.querySelector<HTMLElement>(".primary")?.focus();
              }}
            >
              {choice.label}
            </button>
          ))}
      </div>
    </Message>
  );
  const selected = columns.flatMap((name) => before.columns.filter((column) => column.name === name));
  const type = step?.type ?? action.type;
  return (
    <form
      ref={form}
      className="action"
      data-bar={!Panel && !fields}
      aria-labelledby={titleId}
      tabIndex={-1}
      onSubmit={(event) => [event.preventDefault(), state.apply()]}
    >
      <header>
        {type && <NodeIcon spec={specOf(type)} />}
        <h2 id={titleId}>{(action.title ?? action.label).replace(/…$/, "")}</h2>
        <span className="help">{columns.join(", ")}</span>
      </header>
      {(Panel || fields) && (
        <div className="action-body">
          <Boundary name="This panel" resetKey={step}>
            {Panel && selected.length > 0 && (
              <Panel
                source={source}
                columns={before.columns}
                selected={selected}
                mayAdd={state.mayAdd}
                onPreview={setStep}
              />
            )}
            {step && action.name === "rename" && <NewNames step={step} names={columns} onChange={setStep} />}
            {step && fields && (
              <StepFields
                source={source}
                step={step}
                keys={fields}
                outgoing={(preview.result ?? before).columns.filter(({ name }) => columns.includes(name))}
                columns={before.columns}
                effect={effect}
                failure={failure}
                onChange={setStep}
              />
            )}
          </Boundary>
        </div>
      )}
      <div className="action-messages">
        {failure &&
          message({ level: isUnfinished(failure) ? "info" : "error", text: failure.message }, failure.choices)}
        {state.notices.map((notice) => message(notice, notice.choices))}
      </div>
      <footer>
        <p className="help" role="status">
          {state.isChecking
            ? "Checking all rows…"
            : step && effect && preview.result && !failure && summaryOf(effect, before, preview.result, step.type)}
        </p>
        <button type="button" onClick={onClose}>
          {step ? "Cancel" : "Close"}
        </button>
        {state.hasSteps && (
          <button type="submit" className="primary" disabled={!step} aria-disabled={failure !== undefined}>
            Apply
          </button>
        )}
      </footer>
    </form>
  );
}
