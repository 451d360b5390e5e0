/** How a formula names a column. */
import { escapeParameters } from "../../flow/document";

/** Brackets hold a name only if its own brackets pair up, one level deep. */
export function columnInFormula(name: string): string {
  const text = escapeParameters(name);
  return /^(?:[^[\]]|\[[^[\]]*\])*$/.test(text) ? `[${text}]` : `column("${text.replaceAll(/["\\]/g, "\\$&")}")`;
}
