/** The buttons that call a node's backend or table, and the result of the last call. */

import { useState } from "react";
import { failureOf } from "../base/errors";
import { actOnNode, isOffered, reasonUnavailable } from "../flow/capabilities";
import { useProblem } from "../flow/problems";
import type { Action, Failure, NodeSpec, Notice } from "../generated/types";
import { NoticeMessage } from "../notices/Notices";
import { useWorkspace } from "../storage/workspace";
import { ask } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { conditionsMatch, useDrawerContext } from "./context";

export function Actions({ node, spec }: { node: string; spec: NodeSpec }) {
  const grants = useWorkspace((state) => state.grants);
  const { settings, detected } = useDrawerContext();
  const problem = useProblem(node);
  const [state, setState] = useState<{ busy?: boolean; action?: Action; notice?: Notice; failure?: Failure }>({});
  const { busy, notice, failure } = state;

  async function act(action: Action) {
    setState({ busy: true });
    try {
      setState({ action, notice: await actOnNode(node, action.name) });
    } catch (error) {
      setState({ failure: failureOf(error) });
    }
  }
  function press(action: Action) {
    const { label, question } = action;
    if (question) ask({ title: `${label}?`, text: question, button: label, act: () => act(action) });
    else void act(action);
  }
  // When the user picks a folder, browse again inside it.
  const picked = (label: string) => (/\/$|^\.\.$/.test(label) && state.action ? act(state.action) : setState({}));

  const facts = { ...detected, failure: problem?.node === node ? problem.code : "" };
  const shown = spec.actions.filter(
    ({ uses, when }) => isOffered(grants, spec, uses) && conditionsMatch(when, spec.fields, settings, facts),
  );
  if ((shown.length === 0 && !notice) || reasonUnavailable(grants, spec)) return null;
  return (
    <section className="actions" aria-label="Actions" aria-busy={busy}>
      <div className="choices">
        {shown.map((action) => (
          <button type="button" key={action.name} disabled={busy} onClick={() => press(action)}>
            {action.label}
          </button>
        ))}
      </div>
      {notice && <NoticeMessage {...notice} node={node} onChoose={picked} />}
      {failure && failure.message !== problem?.message && <Message level="error" text={failure.message} />}
    </section>
  );
}
