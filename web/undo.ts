// Undo and redo. The gallery keeps its edits. Actions that change no label, such as a Skip, are
// kept here, each with the edit that came before it.

import { current, inTurn, send, update } from "./store";
import { editText } from "./text";
import type { Edit } from "./types";

export interface Action {
  text: string;
  // The page that it belongs to, and ends with.
  owner?: object;
  // Without these it cannot be taken back, and nothing before it can.
  undo?: () => void;
  redo?: () => void;
}

let done: (Action & { after: number })[] = [];
let undone: (Action | Edit)[] = [];
let undoneAfter = 0; // An edit that is made later ends redoing.

const lastEdit = (): number => current().status?.undo?.id ?? 0;

export function record(action: Action): void {
  void inTurn(() => {
    done.push({ ...action, after: lastEdit() });
    undone = [];
    update({});
  });
}

export function dropActionsOf(owner: object): void {
  void inTurn(() => {
    done = done.filter((action) => action.owner !== owner);
    undone = undone.filter((step) => "edit" in step || step.owner !== owner);
    update({});
  });
}

export function toUndo(): Action | Edit | undefined {
  const action = done.at(-1);
  return action && action.after >= lastEdit() ? action : (current().status?.undo ?? undefined);
}

export function toRedo(): Action | Edit | undefined {
  return lastEdit() === undoneAfter ? undone.at(-1) : undefined;
}

export function textOf(step: Action | Edit): string {
  return "edit" in step ? editText(step) : step.text;
}

export function undo(): Promise<void> {
  return inTurn(async () => {
    const step = toUndo();
    if (!step) return;
    if (!toRedo()) undone = [];
    if ("edit" in step) {
      if (!(await send<Edit>("undo", { id: step.id }, () => `Undone: ${textOf(step)}`))) return;
      dispatchEvent(new CustomEvent("undone", { detail: step.id }));
    } else if (step.undo) {
      done.pop();
      step.undo();
      update({ toast: { text: `Undone: ${step.text}` } });
    } else {
      return update({ toast: { text: step.text } });
    }
    undone.push(step);
    undoneAfter = lastEdit();
    update({});
  });
}

export function redo(): Promise<void> {
  return inTurn(async () => {
    const step = toRedo();
    if (!step) return;
    undone.pop();
    if ("edit" in step) {
      await send<Edit>("redo", {}, editText);
      dispatchEvent(new Event("redone"));
    } else {
      done.push({ ...step, after: lastEdit() });
      step.redo?.();
    }
    undoneAfter = lastEdit();
    update({});
  });
}
