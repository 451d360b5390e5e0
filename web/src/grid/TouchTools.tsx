/** What Shift, Ctrl and a right-click do with the grid's selection, for a screen that has none of them. */
import { ChevronUp, Copy, SquareDashedMousePointer } from "lucide-react";
import { IconButton } from "../ui/IconButton";
import { type Items, Menu } from "../ui/Menu";

interface Props {
  /** The next tap extends the selected cells, or adds a column. */
  isExtending: boolean;
  onExtend(isExtending: boolean): void;
  items(): Items;
  onCopy(): unknown;
}

export function TouchTools({ isExtending, onExtend, items, onCopy }: Props) {
  return (
    <div className="touch-tools">
      <IconButton
        icon={SquareDashedMousePointer}
        label="Select more"
        aria-pressed={isExtending}
        onClick={() => onExtend(!isExtending)}
      />
      <Menu items={() => [{ label: "Copy", icon: Copy, act: onCopy }, ...items()]}>
        <button type="button" className="quiet">
          Actions <ChevronUp size={14} />
        </button>
      </Menu>
    </div>
  );
}
