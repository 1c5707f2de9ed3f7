import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  // What it holds at first, selected, so that Enter takes it and typing replaces it.
  offered?: string | null;
  // Of what is being named. When it changes the field starts afresh, and keeps the focus.
  subject?: number;
  action?: string;
  onName: (name: string) => unknown;
}

export function NameField({ label, offered, subject, action, onName }: Props): ComponentChild {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const input = field.current;
    if (!input) return;
    input.value = offered ?? "";
    if (document.activeElement === input) input.select();
  }, [subject, offered]);
  return (
    <form
      class="name-field"
      onSubmit={(event) => {
        event.preventDefault();
        const name = field.current?.value.trim();
        if (name) onName(name);
      }}
    >
      <input
        ref={field}
        list="names"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        data-offered={offered ?? ""}
        onFocus={(event) => event.currentTarget.select()}
      />
      {action && <button>{action}</button>}
    </form>
  );
}
