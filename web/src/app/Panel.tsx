import type { ComponentProps } from "react";
import { useFlow } from "../flow/store";
import { Boundary } from "../ui/Boundary";

/** An error boundary around a part of the page. It renders again when the flow changes, for example after an undo. */
export function Panel(props: Omit<ComponentProps<typeof Boundary>, "resetKey">) {
  return <Boundary {...props} resetKey={useFlow((state) => state.flow)} />;
}
