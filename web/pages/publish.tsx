// Blurred copies that show only the people who agreed: choosing the files, and then checking them.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address, get } from "../api";
import { draftOf, setDraft, useDraft } from "../drafts";
import { useData } from "../hooks";
import { leaveAfter } from "../navigation";
import { CopyCheck, hasChanges } from "../parts/copy_check";
import { Download } from "../parts/download";
import { FolderField } from "../parts/folder_field";
import { PagedGrid } from "../parts/grid";
import { FacePicture, MediaPicture } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { change, complain, keyed, link, useStore } from "../store";
import { counted, fileName, fitsName, timeText } from "../text";
import type { Copy, Job, Media, Person } from "../types";

const CHOICE = "to publish";

interface Choice {
  media: number[];
  solid: boolean;
  mute: boolean;
}

function choose(part: Partial<Choice>): void {
  setDraft(CHOICE, { media: [], solid: false, mute: false, ...draftOf<Choice>(CHOICE), ...part });
}

function Consents({ hasCopies }: { hasCopies: boolean }): ComponentChild {
  const people = useData<{ people: Person[] }>("people").data?.people;
  const consents = useData<{ agreed: string[] }>("consents");
  const [typed, setTyped] = useState("");
  if (!people || !consents.data) return <Pending {...consents} />;
  const agreed = new Set(consents.data.agreed);
  return (
    <section class="panel">
      <div class="bar">
        <h2>Who agreed to be shown?</h2>
        {people.length > 12 && (
          <input
            aria-label="Find a person"
            placeholder="Find a person…"
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        )}
      </div>
      <p class="hint">
        {counted(agreed.size, "person has", "people have")} agreed, and the gallery remembers that.
        Every other face is hidden.
        {hasCopies && " Taking a tick away discards the copies that were made."}
      </p>
      <div class="consents">
        {people
          .filter(({ name }) => fitsName(typed, name))
          .slice(0, 300)
          .map(({ name, clearest_face }) => (
            <button
              key={name}
              class="card"
              aria-pressed={agreed.has(name)}
              onClick={() =>
                void change("consents/set", { names: [name], agreed: !agreed.has(name) })
              }
            >
              <FacePicture id={clearest_face} />
              {agreed.has(name) && <span class="badge">✓ Agreed</span>}
              <strong>{name}</strong>
            </button>
          ))}
      </div>
    </section>
  );
}

function Choosing({ copies }: { copies: number }): ComponentChild {
  const { media = [], solid = false, mute = false } = useDraft<Choice>(CHOICE) ?? {};
  const [folder, setFolder] = useState("");
  const asked = { folder, newest_first: 1 };
  const chooseAll = (): void =>
    void get<{ ids: number[] }>(address("media-ids", asked)).then(
      ({ ids }) => choose({ media: [...new Set([...media, ...ids])] }),
      complain,
    );
  const card = ({ id, path, seconds }: Media): ComponentChild => (
    <button
      class="card"
      aria-label={fileName(path)}
      aria-pressed={media.includes(id)}
      onClick={() =>
        choose({ media: media.includes(id) ? media.filter((one) => one !== id) : [...media, id] })
      }
    >
      <MediaPicture class="face" id={id} size={320} />
      {seconds !== null && <span class="badge">▶ {timeText(seconds)}</span>}
      <strong>
        {media.includes(id) && "✓ "}
        {fileName(path)}
      </strong>
    </button>
  );
  const start = (): void =>
    void leaveAfter(change<Job>("jobs/publish", { media, solid, mute }), () =>
      link("publish", { check: 0 }),
    );
  return (
    <>
      <div class="bar">
        <h1>Publish</h1>
        {copies > 0 && (
          <a class="button" href={link("publish", { check: 0 })}>
            Back to {counted(copies, "copy", "copies")}
          </a>
        )}
      </div>
      <Consents hasCopies={copies > 0} />
      <h2>Which photos and videos?</h2>
      <div class="bar start">
        <FolderField folder={folder} onChange={setFolder} />
        <label>
          <input type="checkbox" checked={solid} onChange={() => choose({ solid: !solid })} /> Grey
          masks
        </label>
        <label>
          <input type="checkbox" checked={mute} onChange={() => choose({ mute: !mute })} /> No sound
        </label>
      </div>
      <div class="bar selection">
        <button class="primary" disabled={media.length === 0} onClick={start}>
          Make {counted(media.length, "copy", "copies")}
        </button>
        <button onClick={chooseAll}>Choose all</button>
        <button disabled={media.length === 0} onClick={() => choose({ media: [] })}>
          None
        </button>
      </div>
      <PagedGrid<Media>
        key={folder}
        path="media"
        query={asked}
        list="media"
        width={130}
        height={(width) => width + 38}
        cell={card}
        empty={<Empty title="No photo has been scanned here" />}
      />
    </>
  );
}

function Checking({ copies, place }: { copies: Copy[]; place: number }): ComponentChild {
  const index = Math.min(Math.max(place, 0), copies.length - 1);
  const copy = copies[index];
  const unapplied = copies.findIndex(hasChanges);
  const go = (check: number): void => location.replace(link("publish", { check }));
  return (
    <>
      <div class="bar">
        <h1>
          Check copy {index + 1} of {copies.length}
        </h1>
        <a class="button" href={link("publish")}>
          Choose again
        </a>
        <button onClick={() => void change("copies/discard")}>Discard the copies</button>
        {unapplied < 0 ? (
          <Download primary href={keyed("copies-zip")} name="copies.zip">
            Download all
          </Download>
        ) : (
          unapplied !== index && (
            <button onClick={() => go(unapplied)}>Copy {unapplied + 1} has changes to apply</button>
          )
        )}
      </div>
      <div class="bar start">
        <button class="step" disabled={index === 0} onClick={() => go(index - 1)}>
          Previous
        </button>
        <button class="step" disabled={index === copies.length - 1} onClick={() => go(index + 1)}>
          Next
        </button>
        <span class="path hint">{fileName(copy?.path ?? null)}</span>
      </div>
      {copy && <CopyCheck key={copy.media} copy={copy} />}
    </>
  );
}

export function Publish({ query }: { query: URLSearchParams }): ComponentChild {
  const job = useStore().status?.job;
  const loading = useData<{ copies: Copy[] }>("copies");
  if (!loading.data) return <Pending {...loading} />;
  const { copies } = loading.data;
  if (!query.has("check")) return <Choosing copies={copies.length} />;
  if (job?.kind === "copying" && job.state === "running") return <Pending />;
  if (copies.length === 0) return <Choosing copies={0} />;
  return <Checking copies={copies} place={Number(query.get("check")) || 0} />;
}
