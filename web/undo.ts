// Undo and redo. The gallery keeps its edits. Actions that change no label, such as a Skip, are
// kept here, each with the edit that came before it.

import { post } from "./api";
import { ownEdits } from "./edits";
import { attempt, current, failureCount, inTurn, update } from "./store";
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
  const [shown, failures] = [lastEdit(), failureCount()];
  return inTurn(async () => {
    const step = toUndo();
    // While it waited, what it was meant for may have failed, or someone else may have edited.
    if (!step || failureCount() !== failures) return;
    if ("edit" in step && step.id > shown && !ownEdits.has(step.id))
      return update({ toast: { text: "There is a newer edit, so nothing was undone" } });
    if (!toRedo()) undone = [];
    if ("edit" in step) {
      const request = (): Promise<Edit> => post("undo", { id: step.id });
      if (!(await attempt(request, () => `Undone: ${textOf(step)}`))) return;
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
    if ("edit" in step) {
      const redone = await attempt(() => post<Edit>("redo", { id: step.id }), editText);
      if (!redone) return;
      ownEdits.add(redone.id);
      dispatchEvent(new Event("redone"));
    } else {
      done.push({ ...step, after: lastEdit() });
      step.redo?.();
    }
    undone.pop();
    undoneAfter = lastEdit();
    update({});
  });
}
