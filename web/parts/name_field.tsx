import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { draftOf, setDraft, useDraft } from "../drafts";
import { reloaded } from "../store";

interface Props {
  label: string;
  // What is being named, such as "face 12". What is typed stays with that until it is saved.
  subject: string;
  // What it holds at first, selected, so that Enter takes it and typing replaces it.
  offered?: string | null;
  // It shows the name that a face has. So it also saves when it is left, and may be emptied.
  isLabel?: boolean;
  action?: string;
  // Gives, or promises, something true if the name was taken.
  onName: (name: string, isTyped: boolean) => unknown;
}

// As opposed to the dialog closing, another one opening, or the window losing the focus.
function movedOnInDialog({ target, relatedTarget }: FocusEvent): boolean {
  const dialog = (target as Element).closest("dialog");
  const staysIn = !relatedTarget || dialog?.contains(relatedTarget as Node);
  return Boolean(document.hasFocus() && dialog?.open && staysIn);
}

export function NameField({
  label,
  subject,
  offered,
  isLabel,
  action,
  onName,
}: Props): ComponentChild {
  const field = useRef<HTMLInputElement>(null);
  const draft = useDraft<string>(subject);
  const isTyping = useRef(false);
  const [saving, setSaving] = useState<{ name: string }>();
  const [, render] = useState({});
  const stopTyping = (): void => {
    isTyping.current = false;
    render({});
  };

  const submit = async (): Promise<void> => {
    const typed = draftOf<string>(subject);
    const name = (typed ?? offered ?? "").trim();
    stopTyping();
    if (saving && (!isLabel || typed === undefined || name === saving.name)) return;
    if (!saving && name === ((isLabel && offered) || "")) return setDraft(subject, undefined);
    const own = { name };
    setSaving(own);
    if (await onName(name, typed !== undefined)) {
      if (draftOf(subject) === typed) setDraft(subject, undefined);
      await reloaded();
    }
    setSaving((latest) => (latest === own ? undefined : latest));
  };

  useLayoutEffect(() => {
    // The page may have been reloaded while the name was on its way.
    if (isLabel && draft === offered && !isTyping.current) setDraft(subject, undefined);
    if (draft === undefined && document.activeElement === field.current) field.current?.select();
  }, [offered]);

  const isUnsaved = !action && draft !== undefined && !saving && !isTyping.current;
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
        aria-invalid={isUnsaved}
        aria-busy={Boolean(saving)}
        placeholder={label}
        autocomplete="off"
        readOnly={Boolean(saving) && !isLabel}
        value={draft ?? saving?.name ?? offered ?? ""}
        data-typed={draft !== undefined && !saving}
        onFocus={(event) => draft === undefined && event.currentTarget.select()}
        onInput={({ currentTarget: { value } }) => {
          isTyping.current = true;
          setDraft(subject, value || offered || saving ? value : undefined);
        }}
        onKeyDown={({ key, isComposing }) => {
          if (key !== "Escape" || isComposing) return;
          stopTyping();
          setDraft(subject, undefined);
        }}
        onBlur={(event) =>
          isLabel && isTyping.current && movedOnInDialog(event) ? void submit() : stopTyping()
        }
      />
      {isUnsaved && <span class="unsaved">Not saved</span>}
      {action && <button>{action}</button>}
    </form>
  );
}
