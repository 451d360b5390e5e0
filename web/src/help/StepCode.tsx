/** One step of the open flow, as Polars code and as SQL. */
import { pythonLanguage } from "@codemirror/lang-python";
import { PostgreSQL } from "@codemirror/lang-sql";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAnswer } from "../engine/useAnswer";
import { MAIN, outputNames } from "../flow/document";
import { useInspection } from "../flow/inspection";
import { useFlow } from "../flow/store";
import type { FlowNode } from "../generated/types";
import { copyText } from "../ui/clipboard";
import { Message } from "../ui/Message";
import { Tabs } from "../ui/Tabs";
import { showError } from "../ui/toasts";
import { withPlainTypes } from "../ui/typeNames";
import "../ui/syntax.css";

const LANGUAGES = {
  polars: { title: "Polars", parser: pythonLanguage.parser, about: "This step alone, in Python with Polars." },
  sql: {
    title: "SQL",
    parser: PostgreSQL.language.parser,
    about: "This step alone, as a query for DuckDB. It keeps the types and the order of the rows exactly.",
  },
};
type Language = keyof typeof LANGUAGES;

function highlighted(code: string, language: Language): ReactNode[] {
  const parts: ReactNode[] = [];
  highlightCode(
    code,
    LANGUAGES[language].parser.parse(code),
    classHighlighter,
    (text, classes) =>
      parts.push(
        <span key={parts.length} className={classes}>
          {text}
        </span>,
      ),
    () => parts.push("\n"),
  );
  return parts;
}

export function StepCode({ node }: { node: FlowNode }) {
  const [language, setLanguage] = useState<Language>("polars");
  const [output, setOutput] = useState(MAIN);
  const [copied, setCopied] = useState<string>();
  const { generation, nodes } = useInspection();
  const outputs = outputNames(node, nodes.get(node.id));
  const request = { node: node.id, output, language };
  const answer = useAnswer("step_code", [generation, request], () => ({ flow: useFlow.getState().flow, ...request }));
  const { value, failure } = answer.isCurrent ? answer : { value: undefined, failure: undefined };
  const whole = [value?.helpers, value?.code].filter(Boolean).join("\n\n\n");
  return (
    <div className="stack step-code">
      <div className="choices">
        <Tabs<Language>
          label="Language"
          names={Object.keys(LANGUAGES) as Language[]}
          current={language}
          onChange={setLanguage}
          title={(name) => LANGUAGES[name].title}
        />
        <span className="spacer" />
        {/* The Polars code has all the outputs that the flow uses. */}
        {language === "sql" && outputs.length > 1 && (
          <select aria-label="Output" value={output} onChange={({ target }) => setOutput(target.value)}>
            {outputs.map((name) => (
              <option key={name} value={name}>
                Output: {name === MAIN ? "result" : name.replaceAll("_", " ")}
              </option>
            ))}
          </select>
        )}
      </div>
      <p className="help">{LANGUAGES[language].about}</p>
      {failure ? (
        <Message level="warning" text={withPlainTypes(failure.message)} />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section aria-label="Code" aria-busy={!value} tabIndex={0}>
          {value?.helpers && (
            <details>
              <summary>The helper functions that it calls</summary>
              <pre>{highlighted(value.helpers, language)}</pre>
            </details>
          )}
          <pre>{value && highlighted(value.code, language)}</pre>
        </section>
      )}
      <footer>
        <button
          type="button"
          className="primary"
          disabled={!value}
          onClick={() => copyText(whole).then(() => setCopied(whole), showError)}
        >
          <Copy size={14} /> {copied === whole ? "Copied" : "Copy"}
        </button>
      </footer>
    </div>
  );
}
