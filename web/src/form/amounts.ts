// Parses amounts as people write them, such as $1.50 and 10,000.

/** Commas count only between thousands, so that 1,5 is never taken for 15. */
const WHOLE = String.raw`(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)`;
const FORMS = {
  dollars: new RegExp(String.raw`^\$?\s*(${WHOLE}(?:\.\d*)?|\.\d+)$`),
  tokens: new RegExp(`^(${WHOLE})$`),
};

export type Unit = keyof typeof FORMS;

/** Returns the amount, or undefined if the text is not an amount in that unit. */
export function parseAmount(text: string, unit: Unit): number | undefined {
  const digits = FORMS[unit].exec(text.trim())?.[1];
  return digits === undefined ? undefined : Number(digits.replaceAll(",", ""));
}
