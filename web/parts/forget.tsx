import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address } from "../api";
import { useData } from "../hooks";
import { counted } from "../text";
import type { Erasure } from "../types";
import { Dialog } from "./dialog";
import { FacePicture } from "./pictures";
import { Pending } from "./states";

export function forgottenText({ paths_to_rename: paths, incomplete }: Erasure): string {
  if (incomplete) return `Forgotten, but ${incomplete}`;
  if (paths.length === 0) return "Forgotten";
  return `Forgotten. The name is still in the path of ${counted(paths.length, "photo")} with other people, such as ${paths[0]}`;
}

interface Props {
  name: string;
  onClose: () => void;
  onConfirm: (faces: number[]) => unknown;
}

export function Forget({ name, onClose, onConfirm }: Props): ComponentChild {
  const loading = useData<Erasure>(address("forget", { person: name }));
  const [ticked, setTicked] = useState<number[]>([]);
  const toggle = (id: number): void =>
    setTicked((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  const plan = loading.data;
  return (
    <Dialog title={`Forget ${name}?`} onClose={onClose}>
      {plan ? (
        <>
          <p>
            Their name and {counted(plan.faces, "face")} are erased from the gallery
            {plan.unnamed_faces > 0 &&
              `, with ${counted(plan.unnamed_faces, "unnamed face")} that can only be theirs`}
            . Scanning does not bring them back, and neither does Undo. Your photos stay as they
            are.
          </p>
          {plan.look_alikes.length > 0 && (
            <>
              <p>These faces may be theirs too. Tick those to erase; the others stay.</p>
              <div class="ticks">
                {plan.look_alikes.map(({ id, path }) => (
                  <label key={id} title={path ?? undefined}>
                    <FacePicture id={id} />
                    <input
                      type="checkbox"
                      aria-label={`Erase face ${id}`}
                      checked={ticked.includes(id)}
                      onChange={() => toggle(id)}
                    />
                  </label>
                ))}
              </div>
            </>
          )}
          <button
            class="danger"
            onClick={() => {
              onClose();
              onConfirm(ticked);
            }}
          >
            Forget for good
          </button>
        </>
      ) : (
        <Pending {...loading} />
      )}
    </Dialog>
  );
}
