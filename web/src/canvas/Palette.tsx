/** The list of step types, shown beside the canvas and in the dialog that adds the next step. */

import { type KeyboardEvent, useState } from "react";
import { reasonUnavailable } from "../flow/capabilities";
import { firstSlot } from "../flow/document";
import { mayAdd, useLimits } from "../flow/limits";
import { createNode, isRefused, type Placement } from "../flow/store";
import { NODE_SPECS } from "../generated/declarations";
import type { NodeSpec } from "../generated/types";
import { useWorkspace } from "../storage/workspace";
import { closeDialog, showDialog } from "../ui/Dialog";
import { NodeIcon } from "../ui/NodeIcon";
import { showMessage } from "../ui/toasts";

export const NODE_DRAG_TYPE = "application/x-lite-node";

/** Ranks titles that start with the search first, then titles and aliases that contain its words, then help texts. */
function searchSpecs(search: string, specs: NodeSpec[]): NodeSpec[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const rank = ({ title, help, search_terms }: NodeSpec) => {
    const texts = [title, `${title} ${search_terms}`, `${title} ${search_terms} ${help}`].map((text) =>
      text.toLowerCase(),
    );
    return texts[0]?.startsWith(words.join(" "))
      ? 0
      : texts.findIndex((text) => words.every((word) => text.includes(word))) + 1 || -1;
  };
  return specs.filter((spec) => spec.in_palette && rank(spec) >= 0).toSorted((a, b) => rank(a) - rank(b));
}

interface Props {
  specs: NodeSpec[];
  withHelp?: boolean;
  onPick(kind: string): void;
}

function Kinds({ specs, withHelp, onPick }: Props) {
  const [search, setSearch] = useState("");
  const grants = useWorkspace((state) => state.grants);
  const off = (spec: NodeSpec) => reasonUnavailable(grants, spec);
  const found = searchSpecs(search, specs).toSorted((a, b) => Number(off(a) !== "") - Number(off(b) !== ""));
  const pick = (spec: NodeSpec) => (off(spec) ? showMessage(off(spec)) : [setSearch(""), onPick(spec.kind)]);

  function onKeyDown({ key, currentTarget, target, nativeEvent }: KeyboardEvent) {
    const stops = [...currentTarget.querySelectorAll<HTMLElement>("input, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) stops[stops.indexOf(target as HTMLElement) + step]?.focus();
    else if (key === "Enter" && target === stops[0] && search && found[0]) pick(found[0]);
    else return;
    nativeEvent.preventDefault();
  }

  return (
    <nav className="palette" aria-label={withHelp ? "Steps" : "Palette"} onKeyDown={onKeyDown}>
      <input
        type="search"
        aria-label="Search steps"
        placeholder="Search steps"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className="scrolling">
        {found.length === 0 && (
          <p className="help">
            No step matches. {mayAdd("code") && "Formula, SQL and Polars code can do most things."}
          </p>
        )}
        {[...Map.groupBy(found, (spec) => (off(spec) ? "Not available here" : search ? "Matches" : spec.group))].map(
          ([group, specs]) => (
            <section key={group}>
              <h2 className="group-title">{group}</h2>
              {specs.map((spec) => (
                <button
                  type="button"
                  key={spec.kind}
                  className="side-item"
                  // The list is a single tab stop. The arrow keys reach the other items.
                  tabIndex={spec === found[0] ? 0 : -1}
                  title={off(spec) || (withHelp ? undefined : spec.help)}
                  aria-disabled={off(spec) !== ""}
                  draggable={!withHelp && !off(spec)}
                  onDragStart={(event) => event.dataTransfer.setData(NODE_DRAG_TYPE, spec.kind)}
                  onClick={() => pick(spec)}
                >
                  <NodeIcon spec={spec} />
                  <span className="two-lines">
                    <span>{spec.title}</span>
                    {withHelp ? (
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
          ),
        )}
      </div>
    </nav>
  );
}

export function Palette() {
  const limits = useLimits();
  return <Kinds specs={NODE_SPECS.filter(({ kind }) => mayAdd(kind, limits))} onPick={createNode} />;
}

export function showPicker(placing: Placement = {}): void {
  if (isRefused()) return;
  const specs = NODE_SPECS.filter((spec) => mayAdd(spec.kind) && (!placing.after || firstSlot(spec) !== undefined));
  const pick = (kind: string) => [closeDialog(), createNode(kind, placing)];
  showDialog({ title: "Add a step", body: <Kinds specs={specs} withHelp onPick={pick} /> });
}
