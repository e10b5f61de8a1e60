// A search box, and the function that matches text against its query.

import type { ComponentProps } from "react";

interface SearchProps extends ComponentProps<"input"> {
  label: string;
  onType: (text: string) => void;
}

export function Search({ label, onType, ...input }: SearchProps) {
  return (
    <input
      {...input}
      type="search"
      aria-label={label}
      placeholder={label}
      onChange={(event) => onType(event.target.value)}
    />
  );
}

export const mentions = (text: string, sought: string) => text.toLowerCase().includes(sought.toLowerCase());
