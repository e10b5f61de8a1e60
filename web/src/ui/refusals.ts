// Rewords the server's validation errors, which are written for programs, for a person filling in a form.

const BODY_FAULT = /^the body does not fit: (.*); its fields are .*$/;
const MISSING_FIELD = /^ {2}(?:data|input)(?:\.(\S+))?: "(.*)" is a required property$/gm;
const WRONG_TYPE = /^ {2}(?:(?:data|input)\.)?(\S+): (.*) is not of type "(\w+)"$/gm;
const NO_CHOICE = /is not valid under any of the schemas listed in the '(?:any|one)Of' keyword/g;
const TYPES: Record<string, string> = {
  integer: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

export function forPeople(message: string): string {
  return message
    .replace(BODY_FAULT, "$1")
    .replace(NO_CHOICE, "is none of the kinds of value that are taken")
    .replace(MISSING_FIELD, (_, holder, name) => `  ${holder ? `${holder}.` : ""}${name} is required`)
    .replace(WRONG_TYPE, (_, path, value, type) => `  ${path} must be ${TYPES[type] ?? type}, not ${value}`);
}
