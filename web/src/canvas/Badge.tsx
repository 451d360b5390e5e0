import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import { useInspection } from "../flow/inspection";
import { isUnfinished, useProblem } from "../flow/problems";
import { useRenameNotices } from "../flow/renames";
import { useSummary } from "../flow/run";

/** The mark on a card's corner: the step's error, or else its warnings, or else what the last run did there. */
export function Badge({ id }: { id: string }) {
  const notices = useInspection((all) => all.nodes.get(id)?.notices);
  const [problem, toCheck, summary] = [useProblem(id), useRenameNotices(id), useSummary(id)];
  const warnings = [...toCheck, ...(notices ?? [])].filter(({ level }) => level === "warning").map(({ text }) => text);
  if (problem?.node === id && !isUnfinished(problem))
    return <CircleAlert className="badge" data-level="error" role="img" aria-label="Error" />;
  if (warnings.length > 0)
    return <TriangleAlert className="badge" data-level="warning" role="img" aria-label={warnings.join(" ")} />;
  return summary && <CircleCheck className="badge" data-level="done" role="img" aria-label={summary} />;
}
