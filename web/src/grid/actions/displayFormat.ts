/** The menu that gives columns a display format. It adds no step. */
import { Paintbrush } from "lucide-react";
import { askForFormat, FORMAT_FIELDS, sampleOf } from "../../drawers/DisplayFormat";
import { withFormat } from "../../flow/document";
import { edit } from "../../flow/store";
import type { DisplayFormat } from "../../generated/types";
import type { Items, MenuItem } from "../../ui/Menu";
import { isDateType } from "../../values/format";
import type { Target } from "./types";

const FOR_NUMBERS: DisplayFormat[] = [
  { style: "number", decimals: 0 },
  { style: "number", decimals: 2 },
  { style: "number", decimals: 2, prefix: "$" },
  { style: "number", decimals: 2, prefix: "€" },
  { style: "number", decimals: 2, prefix: "£" },
  { style: "number", decimals: 2, number_format: "1.234,5", suffix: " €" },
  { style: "percent", decimals: 0 },
  { style: "percent", decimals: 1 },
  { style: "compact" },
];

function forDates(hasTime: boolean): DisplayFormat[] {
  const patterns = FORMAT_FIELDS.find(({ key }) => key === "date_format")?.options.map(({ value }) => value) ?? [];
  const fitting = patterns.filter((pattern) => hasTime || !pattern.includes("%M"));
  return fitting.map((date_format) => ({ date_format }) as DisplayFormat);
}

export function displayFormat({ columns, display }: Target): MenuItem | false {
  const [names, type = ""] = [columns.map(({ name }) => name), columns[0]?.type];
  const areNumbers = columns.every(({ numeric }) => numeric);
  if (!display || !(areNumbers || columns.every((column) => isDateType(column.type)))) return false;
  const { node, format, example } = display;
  const onApply = (chosen: DisplayFormat | undefined) => edit((flow) => withFormat(flow, node, names, chosen));
  const offered = areNumbers ? FOR_NUMBERS : forDates(type !== "Date");
  const ask = () => askForFormat("Display format", { type, example, format, onApply });
  const act: Items = [
    { label: "Automatic", act: () => onApply(undefined) },
    "line",
    ...offered.map((each) => ({ label: sampleOf(type, each), act: () => onApply(each) })),
    ...(areNumbers ? (["line", { label: "Other…", act: ask }] as Items) : []),
  ];
  return { label: "Display format", icon: Paintbrush, act };
}
