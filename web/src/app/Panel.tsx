import type { ComponentProps } from "react";
import { useFlow } from "../flow/store";
import { Boundary } from "../ui/Boundary";

/** A part of the page that fails by itself, and is tried again when the flow changes, as by an undo. */
export function Panel(props: Omit<ComponentProps<typeof Boundary>, "resetKey">) {
  return <Boundary {...props} resetKey={useFlow((state) => state.flow)} />;
}
