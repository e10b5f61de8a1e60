// Encodes any id as one segment of a URL's path, and decodes it again.
//
// A URL resolves the segments "." and ".." even when they are percent-encoded. So these are written after a
// DEL, which no id can hold, and which the server takes off again.

export function spellSegment(id: string): string {
  return encodeURIComponent(id.replace(/^\.\.?$/, "\x7f$&"));
}

export function readSegment(segment: string): string {
  return decodeURIComponent(segment.replace(/^%7F(?=\.\.?$)/, ""));
}
