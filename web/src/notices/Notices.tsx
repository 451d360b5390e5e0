/** Shows a node's notices and errors, with a button for each choice. */

import { failureOf } from "../base/errors";
import { relink } from "../flow/addFiles";
import { trackSave } from "../flow/autosave";
import { actOnNode } from "../flow/capabilities";
import { withChoice } from "../flow/dependentSettings";
import { codeIn, specOf } from "../flow/document";
import { problemWith } from "../flow/folderInputs";
import { useIsLocked, useReadonly } from "../flow/limits";
import { reconnect } from "../flow/linkFolder";
import { isUnfinished } from "../flow/problems";
import { edit, useFlow } from "../flow/store";
import type { Choice, Failure } from "../generated/types";
import { linkAt, useFolders } from "../storage/folderLinks";
import { consentTo, recordShownCode } from "../storage/trust";
import { Message, type MessageProps } from "../ui/Message";
import { showError } from "../ui/toasts";
import { withPlainTypes } from "../ui/typeNames";
import { showSecrets } from "./Secrets";

interface Props extends MessageProps {
  node?: string | null;
  choices?: Choice[];
  failure?: Failure;
  onChoose?(label: string): void;
}

const FETCH_LABELS: Record<string, string> = {
  unfetched: "Fetch now",
  backend: "Fetch again",
  network: "Fetch again",
  timeout: "Fetch again",
  secret: "Fetch again",
};

function FetchButtons({ node, code, text }: { node: string; code: string; text: string }) {
  const described = useFlow(({ flow }) => flow.nodes.find(({ id }) => id === node));
  if (specOf(described?.type ?? "")?.group === "Output") return null;
  // An error that belongs to a node is shown on that node, so it needs no toast.
  const fetchNow = () => actOnNode(node, "sample").catch((error) => failureOf(error).node || showError(error));
  return (
    <div className="choices">
      {code === "secret" && (
        <button type="button" onClick={() => showSecrets(/The secret "(.*)" has not/.exec(text)?.[1])}>
          Enter the secret
        </button>
      )}
      <button type="button" onClick={fetchNow}>
        {FETCH_LABELS[code]}
      </button>
    </div>
  );
}

function TrustPrompt({ code }: { code: string }) {
  const all = [...new Set([code, ...codeIn(useFlow((state) => state.flow))])];
  return (
    <>
      <p className="help">It could read or change your files and tables. Trust it only if you trust who made it.</p>
      <details onToggle={() => all.forEach(recordShownCode)}>
        <summary>Show the code</summary>
        <pre>{all.join("\n\n")}</pre>
      </details>
      <div className="choices">
        <button type="button" onClick={() => trackSave(consentTo(all))}>
          Trust this flow
        </button>
      </div>
    </>
  );
}

export function FailureMessage({ failure }: { failure: Failure }) {
  const level =
    isUnfinished(failure) || failure.code === "stopped" ? "info" : failure.code === "untrusted" ? "warning" : "error";
  return (
    <NoticeMessage
      level={level}
      text={failure.message}
      node={failure.node}
      choices={failure.choices}
      failure={failure}
    />
  );
}

/** A notice or an error, with the choices that it offers. */
export function NoticeMessage({ level, text, node, choices = [], failure, onChoose }: Props) {
  const path = useFlow(
    ({ flow }) => flow.nodes.find(({ id, type }) => id === node && !specOf(type)?.capability)?.settings?.path,
  );
  const readonly = useReadonly();
  const isLocked = useIsLocked(node ?? "");
  const folders = useFolders();
  const link = failure?.code === "file_missing" && typeof path === "string" ? linkAt(path) : undefined;
  const problem = link && problemWith(link, folders);
  const [awaited] = (link && folders.states.get(link.name)?.waiting) ?? [];
  const isCode = failure?.code === "code" || text.startsWith("Printed:\n");
  return (
    <Message
      level={level}
      text={problem ?? (awaited ? `Waiting for ${awaited} to be finished.` : isCode ? text : withPlainTypes(text))}
      isCode={isCode}
    >
      {failure?.code === "untrusted" && <TrustPrompt code={failure.text} />}
      {!readonly && node && failure && failure.code in FETCH_LABELS && (
        <FetchButtons text={text} node={node} code={failure.code} />
      )}
      {link && problem && (
        <div className="choices">
          <button type="button" onClick={() => reconnect(link).catch(showError)}>
            Reconnect {link.name}
          </button>
        </div>
      )}
      {!readonly && !link && failure?.code === "file_missing" && typeof path === "string" && path && (
        <div className="choices">
          <button type="button" onClick={() => relink(path)}>
            Link the file
          </button>
        </div>
      )}
      {!readonly && !isLocked && node && choices.length > 0 && (
        <div className="choices">
          {choices.map((choice) => (
            <button
              type="button"
              key={choice.label}
              onClick={() => [edit((flow) => withChoice(flow, choice.node ?? node, choice)), onChoose?.(choice.label)]}
            >
              {withPlainTypes(choice.label)}
            </button>
          ))}
        </div>
      )}
    </Message>
  );
}
