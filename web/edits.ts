// Edits of labels. Each says what the user was looking at, and is refused if that has changed.

import { Conflict, post } from "./api";
import { attempt, inTurn, update } from "./store";
import { editText } from "./text";
import type { Edit, Face, Person } from "./types";

export interface Seen {
  faces: (Pick<Face, "id" | "name"> & Partial<Pick<Face, "state" | "refused">>)[];
  size?: number; // Of the group or person.
}

export function seenFaces(faces: Face[], size?: number): Seen {
  return {
    faces: faces.map(({ id, name, state = "shown", refused = [] }) => ({
      id,
      name,
      state,
      refused,
    })),
    size,
  };
}

// The first is the one whom the edit is about.
export function seenPeople(...people: Person[]): Seen {
  return {
    faces: people.map(({ clearest_face: id, name }) => ({ id, name })),
    size: people[0]?.faces,
  };
}

// The ids of the edits that were made from this tab.
export const ownEdits = new Set<number>();

async function wantsNamedTwice(text: string): Promise<boolean> {
  const answer = await new Promise<boolean>((reply) => update({ question: { text, reply } }));
  update({ question: undefined });
  return answer;
}

async function save(path: string, body: object): Promise<Edit | undefined> {
  try {
    return await post<Edit>(path, { ...body, once_per_photo: true });
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    if (error.reason === "named_twice")
      return (await wantsNamedTwice(error.message)) ? post<Edit>(path, body) : undefined;
    dispatchEvent(new CustomEvent("outdated", { detail: error.faces }));
    throw error;
  }
}

// Gives nothing if it was not saved.
export function edit(kind: Edit["edit"], body: object, seen: Seen): Promise<Edit | undefined> {
  return inTurn(async () => {
    const saved = await attempt(() => save(`edits/${kind}`, { ...body, expect: seen }), editText);
    if (saved) ownEdits.add(saved.id);
    return saved;
  });
}
