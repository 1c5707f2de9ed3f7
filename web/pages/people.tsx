import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useData } from "../hooks";
import { remember } from "../navigation";
import { Grid, PagedGrid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { FacePicture } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { edit, link } from "../store";
import { counted, plain } from "../text";
import type { Cluster, Person, Status } from "../types";

function ClusterCard({
  cluster,
  hidden,
  first,
}: {
  cluster: Cluster;
  hidden: boolean;
  first: boolean;
}): ComponentChild {
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (first && document.activeElement === document.body)
      card.current?.querySelector("input")?.focus({ preventScroll: true });
  }, []);
  const { id, size, faces } = cluster;
  return (
    <div ref={card} class="card" role="group" aria-label={`Group ${id}`}>
      <a
        class={size === 1 ? "mosaic one" : "mosaic"}
        href={link("cluster", hidden ? { id, hidden: 1 } : { id })}
        aria-label={`See ${counted(size, "face")}`}
      >
        {faces.map((face) => (
          <FacePicture key={face.id} id={face.id} />
        ))}
      </a>
      {!hidden && (
        <NameField
          label="Who is this?"
          subject={id}
          offered={cluster.likely_name}
          onName={async (name) => (await edit("name", { cluster: id, name }))?.faces}
        />
      )}
      <div class="bar">
        <span class="hint">{counted(size, "face")}</span>
        <button class="quiet" onClick={() => void edit(hidden ? "show" : "hide", { cluster: id })}>
          {hidden ? "Show" : "Hide"}
        </button>
      </div>
    </div>
  );
}

function Clusters({ hidden = false }: { hidden?: boolean }): ComponentChild {
  return (
    <PagedGrid<Cluster>
      path="clusters"
      query={{ sample: 4, hidden: Number(hidden) }}
      list="clusters"
      width={150}
      height={(width) => width + (hidden ? 54 : 106)}
      cell={(cluster, index) => (
        <ClusterCard cluster={cluster} hidden={hidden} first={index === 0} />
      )}
      empty={
        !hidden && (
          <Empty title="No group is waiting for a name">
            <a href={link("review")}>Review</a> the names, or{" "}
            <a href={link("library")}>add more photos</a>.
          </Empty>
        )
      }
    />
  );
}

export function PersonCards({
  people,
  page,
  noun,
}: {
  people: Person[];
  page: string;
  noun: string;
}): ComponentChild {
  const card = (person?: Person): ComponentChild =>
    person && (
      <a class="card" href={link(page, { name: person.name })}>
        <FacePicture id={person.clearest_face} />
        <strong title={person.name}>{person.name}</strong>
        <span class="hint">{counted(person.faces, noun)}</span>
      </a>
    );
  return (
    <Grid
      count={people.length}
      width={132}
      height={(width) => width + 58}
      cell={(index) => card(people[index])}
    />
  );
}

const byName = new Intl.Collator(undefined, { numeric: true });

function Named({ hidden = false, typed }: { hidden?: boolean; typed: string }): ComponentChild {
  const [filter, setFilter] = useState(typed);
  const loading = useData<{ people: Person[] }>("people");
  const people = loading.data?.people.filter((person) => person.hidden === hidden);
  if (!people) return <Pending {...loading} />;
  if (people.length === 0)
    return !hidden && <Empty title="Nobody has a name yet">Type one under an unnamed group.</Empty>;
  const matching = people
    .filter(({ name }) => plain(name).includes(plain(filter.trim())))
    .sort((a, b) => byName.compare(a.name, b.name));
  return (
    <>
      <p>
        <input
          type="search"
          aria-label="Filter by name"
          placeholder={`Filter ${counted(people.length, "person", "people")}`}
          value={filter}
          onInput={({ currentTarget: { value } }) => {
            setFilter(value);
            remember("people", { show: hidden ? "hidden" : "named", filter: value });
          }}
        />
      </p>
      {matching.length === 0 && <Empty title={`No name has “${filter}” in it`} />}
      <PersonCards people={matching} page="person" noun="face" />
    </>
  );
}

export function People({
  query,
  status,
}: {
  query: URLSearchParams;
  status: Status;
}): ComponentChild {
  const [usual] = useState(status.unnamed > 0 || status.named === 0 ? "unnamed" : "named");
  const shown = query.get("show") ?? usual;
  const typed = query.get("filter") ?? "";
  useEffect(() => remember("people", { show: shown, filter: typed }), []);
  const waiting = status.job?.state === "running" && status.unclustered && status.named === 0;
  const tabs = { unnamed: "Unnamed", named: "Named", hidden: "Hidden" };
  return (
    <>
      <div class="bar">
        <h1>People</h1>
        <nav class="switch">
          {Object.entries(tabs).map(([tab, text]) => (
            <a
              key={tab}
              href={link("people", { show: tab })}
              aria-current={tab === shown ? "page" : undefined}
            >
              {text}
            </a>
          ))}
        </nav>
      </div>
      {shown === "unnamed" && (
        <>
          <p class="hint">
            {counted(status.unnamed, "face")} without a name. Type one and press <kbd>Enter</kbd>:
            the whole group gets it, and the next group moves up.
          </p>
          {waiting ? (
            <Empty title="Looking for faces">They are grouped by person when that is done.</Empty>
          ) : (
            <Clusters />
          )}
        </>
      )}
      {shown === "named" && <Named typed={typed} />}
      {shown === "hidden" && (
        <>
          <p class="hint">People and groups that you hide are kept here, out of the way.</p>
          <Named hidden typed={typed} />
          <Clusters hidden />
        </>
      )}
    </>
  );
}
