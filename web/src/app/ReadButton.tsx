import { Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { addReader, stepsNaming } from "../flow/fileSteps";
import { stepLabel } from "../flow/labels";
import { goTo } from "../flow/screen";
import { select, useFlow } from "../flow/store";
import { type Items, Menu } from "../ui/Menu";

interface Props extends ComponentProps<"button"> {
  path: string;
  /** What it does instead while the file cannot be read. */
  onUnavailable?: (() => unknown) | false;
}

/** Adds a step that reads a file or folder. If the flow reads it already, the user chooses between that step and a new one. */
export function ReadButton({ path, onUnavailable, ...rest }: Props) {
  const isRead = useFlow(({ flow }) => stepsNaming(path, flow).length > 0);
  const items = (): Items => [
    ...stepsNaming(path).map((id) => ({
      label: `Go to “${stepLabel(useFlow.getState().flow, id)}”, which reads it`,
      act: () => [goTo("Flow"), select(id)],
    })),
    "line",
    { label: "Read it again in a new step", icon: Plus, act: () => addReader(path) },
  ];
  return isRead && !onUnavailable ? (
    <Menu items={items}>
      <button type="button" {...rest} />
    </Menu>
  ) : (
    <button type="button" onClick={onUnavailable || (() => addReader(path))} {...rest} />
  );
}
