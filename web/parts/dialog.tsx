import type { ComponentChild, ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { current, update } from "../store";
import { Toast } from "./messages";

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

// It shows the messages itself, as all else lies behind it.
export function Dialog({ title, wide, onClose, children }: Props): ComponentChild {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = dialog.current;
    element?.showModal();
    update({ dialogs: current().dialogs + 1 });
    return () => {
      element?.close();
      update({ dialogs: current().dialogs - 1 });
      opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-label={title} onCancel={onClose}>
      <div class="bar">
        <h2>{title}</h2>
        <button onClick={onClose}>Close</button>
      </div>
      {children}
      <Toast />
    </dialog>
  );
}

export function Confirm(
  props: Props & { action: string; onConfirm: () => unknown },
): ComponentChild {
  return (
    <Dialog {...props}>
      <p>{props.children}</p>
      <button
        class="danger"
        onClick={() => {
          props.onClose();
          props.onConfirm();
        }}
      >
        {props.action}
      </button>
    </Dialog>
  );
}
