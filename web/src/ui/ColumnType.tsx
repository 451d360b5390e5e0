import {
  Binary,
  Braces,
  Brackets,
  Calendar,
  CalendarClock,
  CircleSlash,
  Clock,
  Coins,
  DecimalsArrowRight,
  Hash,
  KeyRound,
  type LucideIcon,
  Tag,
  Timer,
  ToggleLeft,
  Type,
} from "lucide-react";
import { familyOf, plainType, type TypeFamily, withExactType } from "./typeNames";
import "./columnType.css";

const ICONS: Record<TypeFamily, LucideIcon> = {
  String: Type,
  Int: Hash,
  Float: DecimalsArrowRight,
  Decimal: Coins,
  Boolean: ToggleLeft,
  Date: Calendar,
  Datetime: CalendarClock,
  Time: Clock,
  Duration: Timer,
  Enum: Tag,
  List: Brackets,
  Array: Brackets,
  Struct: Braces,
  Map: KeyRound,
  Binary,
  Null: CircleSlash,
};

export const typeIcon = (type: string): LucideIcon => ICONS[familyOf(type) ?? "Null"];

/** A type's icon and plain name. The exact type shows on hover, or always if `isExact`. */
export function ColumnType({ type, isExact }: { type: string; isExact?: boolean }) {
  const Icon = typeIcon(type);
  return (
    <span className="column-type" title={type}>
      <Icon />
      {isExact ? withExactType(type) : plainType(type)}
    </span>
  );
}
