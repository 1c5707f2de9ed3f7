import type { ComponentChild, ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, wide, onClose, children }: Props): ComponentChild {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = dialog.current;
    element?.showModal();
    return () => {
      element?.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-label={title} onCancel={onClose}>
      <div class="bar">
        <h2>{title}</h2>
        <button onClick={onClose}>Close</button>
      </div>
      {children}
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
