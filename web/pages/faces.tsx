// The page of one person or one unnamed group.

import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, type Query } from "../api";
import { draftOf, setDraft, useDraft } from "../drafts";
import { edit, seenFaces, seenPeople } from "../edits";
import { useData, useKeys, usePerson, useWindowEvent } from "../hooks";
import { leaveAfter } from "../navigation";
import { Birth } from "../parts/dates";
import { Confirm } from "../parts/dialog";
import { Zip } from "../parts/download";
import { Forget, forget } from "../parts/forget";
import { PagedGrid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { FacePicture, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { link } from "../store";
import { ageText, counted, sameName } from "../text";
import type { Edit, Face, Person } from "../types";

function Faces({ query, person }: { query: Query; person?: string }): ComponentChild {
  // The faces are kept as they were when they were selected.
  const key = address("selection", query);
  const selected = useDraft<Face[]>(key) ?? [];
  const chosen = selected.map(({ id }) => id);
  const deselect = (ids: number[]): void =>
    setDraft(
      key,
      draftOf<Face[]>(key)?.filter(({ id }) => !ids.includes(id)),
    );
  const toggle = (face: Face): void => {
    const now = draftOf<Face[]>(key) ?? [];
    if (now.some(({ id }) => id === face.id)) deselect([face.id]);
    else setDraft(key, [...now, face]);
  };
  useWindowEvent("outdated", (event) => deselect((event as CustomEvent<number[]>).detail));

  const current = useRef<Face>(undefined);
  useKeys({ p: () => view(current.current), escape: () => deselect(chosen) });
  const act = async (kind: Edit["edit"], body: object): Promise<unknown> => {
    const saved = await edit(kind, body, seenFaces(selected));
    if (saved) deselect(chosen);
    return saved;
  };
  const tile = (face: Face): ComponentChild => (
    <button
      class="tile"
      aria-label={`Face ${face.id}`}
      aria-pressed={chosen.includes(face.id)}
      onFocus={() => (current.current = face)}
      onPointerEnter={() => (current.current = face)}
      onDblClick={() => view(face)}
      onClick={() => toggle(face)}
    >
      <FacePicture id={face.id} />
      {face.age_months !== undefined && <span class="badge">{ageText(face.age_months)}</span>}
    </button>
  );
  return (
    <>
      <div class="bar selection">
        {chosen.length === 0 ? (
          <span class="hint">
            {person && "The least likely faces come first. "}Select faces to move them. <kbd>P</kbd>{" "}
            or a double click opens a photo.
          </span>
        ) : (
          <>
            <strong>{counted(chosen.length, "face")}</strong>
            <NameField
              label="They are…"
              subject={`name for ${key}`}
              action="Name"
              onName={(name) => act("name", { faces: chosen, name })}
            />
            {person && (
              <button onClick={() => void act("review", { name: person, no: chosen })}>
                Not this person
              </button>
            )}
            <button onClick={() => void act("group", { faces: chosen })}>Split off</button>
            <button onClick={() => void act("remove", { faces: chosen })}>Not a face</button>
          </>
        )}
      </div>
      <PagedGrid<Face>
        path="faces"
        query={query}
        list="faces"
        width={96}
        height={(width) => width}
        cell={tile}
      />
    </>
  );
}

function Best({ name }: { name: string }): ComponentChild {
  const faces =
    useData<{ faces: Face[] }>(address("faces", { best: 1, name, limit: 6 })).data?.faces ?? [];
  return (
    <section aria-label="Best photos">
      <h2>Best photos</h2>
      <div class="best">
        {faces.map((face, index) => (
          <button
            key={face.id}
            class="card"
            aria-label={`Best photo ${index + 1}`}
            onClick={() => view(face, faces)}
          >
            <FacePicture id={face.id} />
          </button>
        ))}
      </div>
    </section>
  );
}

function PersonHeader({
  person,
  everyone,
}: {
  person: Person;
  everyone: Person[];
}): ComponentChild {
  const [mergingInto, setMergingInto] = useState<Person>();
  const [zipping, setZipping] = useState(false);
  const [forgetting, setForgetting] = useState(false);
  const { name } = person;
  const subject = `new name for ${name}`;
  // To the name as the gallery spells it, which may not be as it was typed.
  const follow = (done: Promise<Edit | undefined>): Promise<unknown> =>
    leaveAfter(done, (saved) => link("person", { name: saved.name ?? name }));
  const rename = (typed: string): unknown => {
    const other = everyone.find((one) => one !== person && sameName(one.name, typed));
    if (other) return setMergingInto(other);
    return follow(edit("rename", { person: name, name: typed }, seenPeople(person)));
  };
  const merge = async (into: Person): Promise<void> => {
    const body = { person: name, name: into.name };
    if (await follow(edit("merge", body, seenPeople(person, into)))) setDraft(subject, undefined);
  };
  return (
    <>
      <div class="bar">
        <h1>
          {name} <small class="hint">{counted(person.faces, "face")}</small>
        </h1>
        <NameField label="New name" subject={subject} action="Rename or merge" onName={rename} />
      </div>
      <div class="bar start">
        <a class="button primary" href={link("review", { name })}>
          Find more
        </a>
        <a class="button" href={link("review", { name, check: 1 })}>
          Check these
        </a>
        <a class="button" href={link("photos", { with: name })}>
          Photos and videos
        </a>
        <button onClick={() => setZipping(true)}>Download a zip…</button>
        <button
          onClick={() =>
            void edit(person.hidden ? "show" : "hide", { person: name }, seenPeople(person))
          }
        >
          {person.hidden ? "Show" : "Hide"}
        </button>
        <button onClick={() => setForgetting(true)}>Forget…</button>
      </div>
      <Birth person={person} />
      {mergingInto && (
        <Confirm
          title="One person?"
          action="Merge"
          onClose={() => setMergingInto(undefined)}
          onConfirm={() => merge(mergingInto)}
        >
          The {counted(person.faces, "face")} of {name} will go to {mergingInto.name}, who has{" "}
          {mergingInto.faces.toLocaleString("en")}.
        </Confirm>
      )}
      {zipping && <Zip name={name} onClose={() => setZipping(false)} />}
      {forgetting && (
        <Forget
          name={name}
          onClose={() => setForgetting(false)}
          onConfirm={(faces) => leaveAfter(forget(person, faces), () => link("people"))}
        />
      )}
    </>
  );
}

export function PersonPage({ name }: { name: string }): ComponentChild {
  const { person, ...loading } = usePerson(name, "person");
  if (!loading.data) return <Pending {...loading} />;
  if (!person) {
    return (
      <Empty title={`No face is named ${name}`}>
        <a href={link("people", { show: "named" })}>See who is in the gallery</a>
      </Empty>
    );
  }
  return (
    <>
      <PersonHeader person={person} everyone={loading.data.people} />
      <Best name={person.name} />
      <Faces query={{ name }} person={name} />
    </>
  );
}

export function ClusterPage({ id, hidden }: { id: number; hidden: boolean }): ComponentChild {
  const back = link("people", { show: "unnamed" });
  const query = { cluster: id, hidden: Number(hidden) };
  const loading = useData<{ faces: Face[]; total: number }>(
    address("faces", { ...query, limit: 4 }),
  );
  const isGone = loading.error?.startsWith("there is no cluster");
  useEffect(() => void (isGone && location.replace(back)), [isGone]);
  if (isGone) return null;
  if (!loading.data) return <Pending {...loading} />;
  const seen = seenFaces(loading.data.faces, loading.data.total);
  const act = (kind: Edit["edit"], name?: string): Promise<unknown> =>
    leaveAfter(edit(kind, { cluster: id, name }, seen), () => back);
  return (
    <>
      <div class="bar">
        <h1>Unnamed group</h1>
        {!hidden && (
          <NameField
            label="Who is this?"
            action="Name them all"
            subject={`group ${id}`}
            onName={(name) => act("name", name)}
          />
        )}
        <button onClick={() => void act(hidden ? "show" : "hide")}>
          {hidden ? "Show" : "Hide"}
        </button>
      </div>
      <Faces query={query} />
    </>
  );
}
