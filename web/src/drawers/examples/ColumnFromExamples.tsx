/** The panel in which the user types the wanted result for a few rows, and gets a formula. */
import { useEffect, useState } from "react";
import { useAnswer } from "../../engine/useAnswer";
import { escapeParameters } from "../../flow/document";
import { useInspection } from "../../flow/inspection";
import { type PanelProps, requestFor } from "../../flow/pendingStep";
import type { Trial } from "../../generated/types";
import { Message } from "../../ui/Message";
import { freeName, pluralize } from "../../ui/words";
import { ExampleRows, type Typed } from "./ExampleRows";
import "./examples.css";

const SEARCH_AFTER_MS = 200;
const NO_FORMULA =
  "No formula gives these results. Check them for typing errors. To give each value a new one, use Values… instead.";

/** The value as it was when it last stopped changing. */
function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(setSettled, SEARCH_AFTER_MS, value);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** A line never breaks within quotes, where that would hide a space. */
function FormulaText({ formula }: { formula: string }) {
  const parts = [...formula.matchAll(/"(?:\\.|[^"\\])*"|[^"]+/g)];
  return (
    <code>{parts.map((part) => (part[0].startsWith('"') ? <span key={part.index}>{part[0]}</span> : part[0]))}</code>
  );
}

function fitOf({ height, misfit_count }: Trial): string {
  if (misfit_count === 0) return `Gives a result for ${height > 1 ? "all " : ""}${pluralize(height, "row")}.`;
  return `${misfit_count.toLocaleString("en")} of ${pluralize(height, "row")} ${misfit_count > 1 ? "do" : "does"} not fit.`;
}

export function ColumnFromExamples({ source, columns, selected: chosenColumns, onPreview }: PanelProps) {
  const [names, selected] = [columns.map(({ name }) => name), chosenColumns.map(({ name }) => name)];
  const [name, setName] = useState(() => freeName("New column", names));
  const [typed, setTyped] = useState<Typed>(new Map());
  const [preferred, setPreferred] = useState("");
  const [wantsMisfits, setWantsMisfits] = useState(false);
  const generation = useInspection((state) => state.generation);

  const settled = useSettled(typed);
  const examples = [...settled].flatMap(([row, wanted]) => (wanted ? [{ row, wanted }] : []));
  const search = useAnswer(
    "suggest_formulas",
    [generation, selected, examples],
    examples.length > 0 ? () => ({ ...requestFor(source), selected, examples }) : null,
  );
  const { formulas = [], unsure_rows: unsure = [] } = (examples.length > 0 && search.value) || {};
  const formula = formulas.includes(preferred) ? preferred : (formulas[0] ?? null);
  const isSearching = settled !== typed || (examples.length > 0 && !search.isCurrent);

  // A row that was typed in stays listed, even when its text is deleted, so that it keeps the focus.
  const also = [...settled.keys(), ...unsure];
  const asked = { selected, formula, also, only_misfits: wantsMisfits };
  const trial = useAnswer(
    "try_formula",
    [generation, asked],
    isSearching ? null : () => ({ ...requestFor(source), ...asked }),
  );
  // The rows stay when a formula fails, so that the examples can still be changed.
  const [shown, setShown] = useState(trial.value);
  if (trial.value && trial.value !== shown) setShown(trial.value);
  const failure = (examples.length > 0 && search.failure) || trial.failure;

  // Nothing can be applied while the formula may be that of earlier examples.
  const ready = isSearching || failure ? null : formula;
  useEffect(
    () =>
      onPreview(
        ready ? { type: "formula", settings: { formulas: [{ name: escapeParameters(name), formula: ready }] } } : null,
      ),
    [ready, name, onPreview],
  );

  const misfitCount = trial.value?.misfit_count ?? 0;
  return (
    <div className="from-examples" aria-busy={isSearching || !trial.isCurrent}>
      {shown && (
        <ExampleRows
          trial={shown}
          typed={typed}
          unsure={formula === preferred ? [] : unsure}
          onType={(row, text) => setTyped(new Map(typed).set(row, text))}
          nameField={
            <input aria-label="Name of the new column" value={name} onChange={({ target }) => setName(target.value)} />
          }
        />
      )}
      <div className="found">
        {failure && <Message level="error" text={failure.message} />}
        {examples.length === 0 && <p className="help">Type the result that you want beside a row or two.</p>}
        {examples.length > 0 && !formula && !isSearching && !failure && <Message level="info" text={NO_FORMULA} />}
        {formula && (
          <p>
            <output aria-label="Formula">
              <FormulaText formula={formula} />
            </output>
            {formulas.length > 1 && (
              <button
                type="button"
                onClick={() => setPreferred(formulas[(formulas.indexOf(formula) + 1) % formulas.length] as string)}
                title="Another formula that gives your examples"
              >
                Next ({formulas.indexOf(formula) + 1}/{formulas.length})
              </button>
            )}
          </p>
        )}
        {(formula || wantsMisfits) && trial.value && (
          <p data-has-misfits={misfitCount > 0}>
            <span role="status">{trial.value.height > 0 && fitOf(trial.value)}</span>
            {(misfitCount > 0 || wantsMisfits) && (
              <button type="button" onClick={() => setWantsMisfits(!wantsMisfits)}>
                {wantsMisfits ? "Show first rows" : "Show them"}
              </button>
            )}
          </p>
        )}
      </div>
    </div>
  );
}
