/** The list of step types, shown beside the canvas and in the dialog that adds the next step. */

import { type ReactNode, useState } from "react";
import { reasonUnavailable } from "../flow/capabilities";
import { firstSlot } from "../flow/document";
import type { Where } from "../flow/insertion";
import { type Limits, mayAdd, useLimits } from "../flow/limits";
import { createNode, defaultSource, initialSettings, isRefused, type Placement, useFlow } from "../flow/store";
import { NODE_SPECS } from "../generated/declarations";
import type { NodeSpec } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { closeDialog, showDialog } from "../ui/Dialog";
import { NodeIcon } from "../ui/NodeIcon";
import { showMessage } from "../ui/toasts";
import { onListKeys } from "./listKeys";
import { PlacementChoice } from "./PlacementChoice";
import { type Match, searchSteps } from "./search/steps";

export const NODE_DRAG_TYPE = "application/x-lite-node";

interface Props {
  specs: NodeSpec[];
  withHelp?: boolean;
  onPick(match: Match): void;
  children?: ReactNode;
}

function Kinds({ specs, withHelp, onPick, children }: Props) {
  const [search, setSearch] = useState("");
  const grants = useWorkspace((state) => state.grants);
  const off = (spec: NodeSpec) => reasonUnavailable(grants, spec);
  const found = searchSteps(search, specs).toSorted((a, b) => Number(off(a.spec) !== "") - Number(off(b.spec) !== ""));
  const pick = (match: Match) => (off(match.spec) ? showMessage(off(match.spec)) : [setSearch(""), onPick(match)]);

  const pickFirst = search && found[0] ? () => pick(found[0] as Match) : undefined;

  return (
    <nav
      className="palette"
      aria-label={withHelp ? "Steps" : "Palette"}
      onKeyDown={(event) => onListKeys(event, pickFirst)}
    >
      <input
        type="search"
        aria-label="Search steps"
        placeholder="Search steps"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {children}
      <div className="scrolling">
        {found.length === 0 && (
          <p className="help">
            No step matches. {mayAdd("code") && "Formula, SQL and Polars code can do most things."}
          </p>
        )}
        {[
          ...Map.groupBy(found, ({ spec }) => (off(spec) ? "Not available here" : search ? "Matches" : spec.group)),
        ].map(([group, matches]) => (
          <section key={group}>
            <h2 className="group-title">{group}</h2>
            {matches.map(({ spec, reason, settings }) => (
              <button
                type="button"
                key={spec.kind}
                className="side-item"
                // The list is a single tab stop. The arrow keys reach the other items.
                tabIndex={spec === found[0]?.spec ? 0 : -1}
                title={off(spec) || (withHelp ? undefined : spec.help)}
                aria-disabled={off(spec) !== ""}
                draggable={!withHelp && !off(spec)}
                onDragStart={(event) =>
                  event.dataTransfer.setData(NODE_DRAG_TYPE, JSON.stringify({ kind: spec.kind, settings }))
                }
                onClick={() => pick({ spec, settings })}
              >
                <NodeIcon spec={spec} />
                <span className="two-lines">
                  <span>{spec.title}</span>
                  {reason && !off(spec) ? (
                    <small className="match-reason">{reason}</small>
                  ) : withHelp ? (
                    <small>{off(spec) || spec.help}</small>
                  ) : (
                    off(spec) && (
                      <small>{spec.capability === "network" ? "Needs the network allowed" : "Needs a backend"}</small>
                    )
                  )}
                </span>
              </button>
            ))}
          </section>
        ))}
      </div>
    </nav>
  );
}

const offered = (limits: Limits) => NODE_SPECS.filter((spec) => spec.in_palette && mayAdd(spec.kind, limits));

export function addStep({ spec, settings }: Match, placing: Placement = {}, gesture = ""): string {
  const after = placing.after ?? (placing.position ? undefined : defaultSource(useFlow.getState()));
  return createNode(spec.kind, { ...placing, after, settings: { ...initialSettings(spec), ...settings } }, gesture);
}

export function Palette() {
  return <Kinds specs={offered(useLimits())} onPick={addStep} />;
}

function Picker({ placing }: { placing: Placement }) {
  const [where, setWhere] = useState<Where>(placing.where ?? "flow");
  const state = useFlow();
  const after = placing.after ?? defaultSource(state);
  const specs = offered(useLimits()).filter((spec) => !placing.after || firstSlot(spec) !== undefined);
  return (
    <Kinds specs={specs} withHelp onPick={(match) => [closeDialog(), addStep(match, { ...placing, where })]}>
      {after && !placing.where && <PlacementChoice after={after} where={where} onChange={setWhere} />}
    </Kinds>
  );
}

export function showPicker(placing: Placement = {}): void {
  if (!isRefused()) showDialog({ title: "Add a step", body: <Picker placing={placing} /> });
}
