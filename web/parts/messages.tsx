// What the app has just done, and the buttons that take it back.

import type { ComponentChild } from "preact";
import { useEffect } from "preact/hooks";
import { update, useStore } from "../store";
import { redo, textOf, toRedo, toUndo, undo } from "../undo";

export function Toast(): ComponentChild {
  const { toast } = useStore();
  useEffect(() => {
    const timer = setTimeout(() => toast && !toast.failed && update({ toast: undefined }), 4000);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div role="status" class="toasts">
      {toast && (
        <div class={toast.failed ? "toast failed" : "toast"}>
          {toast.text}
          {toast.failed && <button onClick={() => update({ toast: undefined })}>Close</button>}
        </div>
      )}
    </div>
  );
}

export function UndoButtons(): ComponentChild {
  useStore();
  const [back, again] = [toUndo(), toRedo()];
  const can = back && ("edit" in back || back.undo !== undefined);
  return (
    <div class="undo">
      <button disabled={!can} title={back && textOf(back)} onClick={() => void undo()}>
        Undo{back && <span class="hint">: {textOf(back)}</span>}
      </button>
      <button disabled={!again} title={again && textOf(again)} onClick={() => void redo()}>
        Redo
      </button>
    </div>
  );
}
