import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  // What it holds at first, selected, so that Enter takes it and typing replaces it.
  offered?: string | null;
  // Of what is being named, if another then takes its place. What is typed meanwhile is for that one.
  subject?: number;
  // It shows the name that a face has. So it also saves when it is left, and may be emptied.
  isLabel?: boolean;
  action?: string;
  onName: (name: string) => unknown;
}

export function NameField({
  label,
  offered,
  subject,
  isLabel,
  action,
  onName,
}: Props): ComponentChild {
  const field = useRef<HTMLInputElement>(null);
  const state = useRef({ typed: "", edited: false, awaitsNext: false, entered: false }).current;

  const submit = async (): Promise<void> => {
    const input = field.current;
    const name = (input?.value ?? state.typed).trim();
    if (state.awaitsNext) state.entered = name !== "";
    if (state.awaitsNext || (isLabel ? name === (offered ?? "") : !name)) return;
    state.edited = false;
    if (subject === undefined || !input) return void onName(name);
    state.awaitsNext = true;
    input.value = "";
    if (await onName(name)) return;
    state.awaitsNext = state.entered = false;
    input.value = name;
  };
  const leave = useRef<() => unknown>(undefined);
  leave.current = () => isLabel && state.edited && submit();
  useLayoutEffect(() => () => void leave.current?.(), []);

  useLayoutEffect(() => {
    state.awaitsNext = false;
    if (state.entered) void submit();
    state.entered = false;
  }, [subject]);
  useLayoutEffect(() => {
    const input = field.current;
    if (!input || state.edited || state.awaitsNext) return;
    input.value = offered ?? "";
    if (document.activeElement === input) input.select();
  }, [subject, offered]);

  return (
    <form
      class="name-field"
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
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
        onInput={(event) =>
          Object.assign(state, { typed: event.currentTarget.value, edited: true })
        }
        onBlur={() => leave.current?.()}
      />
      {action && <button>{action}</button>}
    </form>
  );
}
