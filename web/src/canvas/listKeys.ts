import type { KeyboardEvent } from "react";

/** The keys of a search field with a list of buttons below it: the arrows move, and Enter in the field picks the first. */
export function onListKeys(
  { key, currentTarget, target, nativeEvent }: KeyboardEvent,
  pickFirst?: () => unknown,
): void {
  const stops = [...currentTarget.querySelectorAll<HTMLElement>("input[type=search], button")];
  if (!stops.includes(target as HTMLElement)) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) stops[stops.indexOf(target as HTMLElement) + step]?.focus();
  else if (key === "Enter" && target === stops[0] && pickFirst) pickFirst();
  else return;
  nativeEvent.preventDefault();
}
