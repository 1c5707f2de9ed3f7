// The page of one person or one unnamed group.

import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, type Query } from "../api";
import { useData, useKeys, usePerson } from "../hooks";
import { Confirm } from "../parts/dialog";
import { Forget, forget } from "../parts/forget";
import { PagedGrid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { FacePicture, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { edit, keyed, link } from "../store";
import { counted, sameName } from "../text";
import type { Edit, Face, Person } from "../types";

async function leaveAfter(done: Promise<unknown>, to: string): Promise<void> {
  if (await done) location.replace(to);
}

function Faces({ query, person }: { query: Query; person?: string }): ComponentChild {
  const [chosen, setChosen] = useState<number[]>([]);
  const current = useRef<Face>(undefined);
  useKeys({ p: () => view(current.current), escape: () => setChosen([]) });
  const act = async (kind: Edit["edit"], body: object): Promise<void> => {
    if (await edit(kind, body)) setChosen([]);
  };
  const tile = (face: Face): ComponentChild => (
    <button
      class="tile"
      aria-label={`Face ${face.id}`}
      aria-pressed={chosen.includes(face.id)}
      onFocus={() => (current.current = face)}
      onPointerEnter={() => (current.current = face)}
      onDblClick={() => view(face)}
      onClick={() =>
        setChosen((ids) =>
          ids.includes(face.id) ? ids.filter((id) => id !== face.id) : [...ids, face.id],
        )
      }
    >
      <FacePicture id={face.id} />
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
  const [mergingInto, setMergingInto] = useState<string>();
  const [forgetting, setForgetting] = useState(false);
  const { name } = person;
  const rename = (typed: string): unknown => {
    const other = everyone.find((one) => one !== person && sameName(one.name, typed));
    if (other) return setMergingInto(other.name);
    return leaveAfter(
      edit("rename", { person: name, name: typed }),
      link("person", { name: typed }),
    );
  };
  return (
    <>
      <div class="bar">
        <h1>
          {name} <small class="hint">{counted(person.faces, "face")}</small>
        </h1>
        <NameField label="New name" action="Rename or merge" onName={rename} />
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
        <a class="button" href={keyed("zip", { name })} download={`${name}.zip`}>
          Download a zip
        </a>
        <button onClick={() => void edit(person.hidden ? "show" : "hide", { person: name })}>
          {person.hidden ? "Show" : "Hide"}
        </button>
        <button onClick={() => setForgetting(true)}>Forget…</button>
      </div>
      {mergingInto && (
        <Confirm
          title="One person?"
          action="Merge"
          onClose={() => setMergingInto(undefined)}
          onConfirm={() =>
            leaveAfter(
              edit("merge", { person: name, name: mergingInto }),
              link("person", { name: mergingInto }),
            )
          }
        >
          The faces of {name} will go to {mergingInto}.
        </Confirm>
      )}
      {forgetting && (
        <Forget
          name={name}
          onClose={() => setForgetting(false)}
          onConfirm={(faces) => leaveAfter(forget(name, faces), link("people"))}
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
  const { error } = useData(address("faces", { ...query, limit: 0 }));
  const isGone = error?.startsWith("there is no cluster");
  useEffect(() => void (isGone && location.replace(back)), [isGone]);
  if (isGone) return null;
  return (
    <>
      <div class="bar">
        <h1>Unnamed group</h1>
        {!hidden && (
          <NameField
            label="Who is this?"
            action="Name them all"
            onName={(name) => leaveAfter(edit("name", { cluster: id, name }), back)}
          />
        )}
        <button
          onClick={() => void leaveAfter(edit(hidden ? "show" : "hide", { cluster: id }), back)}
        >
          {hidden ? "Show" : "Hide"}
        </button>
      </div>
      <Faces query={query} />
    </>
  );
}
