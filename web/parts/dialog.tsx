import type { ComponentChild, ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { current, update, useStore } from "../store";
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

// What an edit asks before it puts one person on two faces of a photo.
export function Question(): ComponentChild {
  const { question } = useStore();
  return (
    question && (
      <Dialog title="Twice in one photo?" onClose={() => question.reply(false)}>
        <p>{question.text}. That is right only for a mirror, a poster or a collage.</p>
        <button class="danger" onClick={() => question.reply(true)}>
          Save it anyway
        </button>
      </Dialog>
    )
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
