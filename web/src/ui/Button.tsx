import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export interface ButtonProps extends ComponentProps<"button"> {
  icon?: LucideIcon;
  tone?: "primary" | "danger" | "quiet";
  /** The accessible name of a button that shows only its icon. */
  label?: string;
  isBusy?: boolean;
}

export function Button({ icon: Icon, tone, label, isBusy, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className="button"
      data-tone={tone}
      data-icon-only={!!label}
      aria-label={label}
      title={label}
      {...rest}
      disabled={rest.disabled || isBusy}
    >
      {isBusy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function Switch(props: { label: string; isOn: boolean; disabled?: boolean; onChange: () => void }) {
  return (
    <button
      type="button"
      className="switch"
      role="switch"
      aria-label={props.label}
      aria-checked={props.isOn}
      disabled={props.disabled}
      onClick={props.onChange}
    />
  );
}

interface ChoiceProps<T> {
  label: string;
  options: readonly T[];
  chosen: T;
  onChoose: (option: T) => void;
  look?: "segments" | "tabs";
  counts?: Partial<Record<string, string>>;
}

/** A row of buttons that selects one of a few options. */
export function Choice<T extends string>({ label, options, chosen, onChoose, look, counts }: ChoiceProps<T>) {
  return (
    <fieldset className={look ?? "segments"} aria-label={label}>
      {options.map((option) => (
        <button key={option} type="button" aria-pressed={option === chosen} onClick={() => onChoose(option)}>
          {option} {counts?.[option] && <span className="badge">{counts[option]}</span>}
        </button>
      ))}
    </fieldset>
  );
}
