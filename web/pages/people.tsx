import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address } from "../api";
import { edit, seenFaces } from "../edits";
import { useData } from "../hooks";
import { remember } from "../navigation";
import { Grid, PagedGrid } from "../parts/grid";
import { NameField } from "../parts/name_field";
import { FacePicture } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { link } from "../store";
import { counted, fitsName } from "../text";
import type { Cluster, Person, Status } from "../types";

// When the focus last moved on to a card by itself. An Enter that follows at once was not meant for
// the name which that card offers.
let movedOnAt = -Infinity;
const HASTE = 500;

function focusCardAfter(card: Element | null): void {
  const fields = [...document.querySelectorAll<HTMLInputElement>(".card input")];
  const own = fields.findIndex((field) => card?.contains(field));
  [...fields.slice(own + 1), ...fields.slice(0, own)].find((field) => !field.readOnly)?.focus();
  movedOnAt = performance.now();
}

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
  }, [first]);
  const { id, size, faces } = cluster;
  const seen = seenFaces(faces, size);
  const name = async (given: string, isTyped: boolean): Promise<unknown> => {
    if (!isTyped && performance.now() - movedOnAt < HASTE) return false;
    focusCardAfter(card.current);
    return (await edit("name", { cluster: id, name: given }, seen))?.faces;
  };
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
          subject={`group ${id}`}
          offered={cluster.likely_name}
          onName={name}
        />
      )}
      <div class="bar">
        <span class="hint">{counted(size, "face")}</span>
        <button
          class="quiet"
          onClick={() => void edit(hidden ? "show" : "hide", { cluster: id }, seen)}
        >
          {hidden ? "Show" : "Hide"}
        </button>
      </div>
    </div>
  );
}

function Clusters({
  hidden = false,
  sizes,
  empty,
}: {
  hidden?: boolean;
  sizes?: { min_size: number } | { max_size: number };
  empty?: ComponentChild;
}): ComponentChild {
  return (
    <PagedGrid<Cluster>
      path="clusters"
      query={{ sample: 4, hidden: Number(hidden), ...sizes }}
      list="clusters"
      width={150}
      height={(width) => width + (hidden ? 54 : 106)}
      cell={(cluster, index) => (
        <ClusterCard cluster={cluster} hidden={hidden} first={index === 0} />
      )}
      empty={empty}
    />
  );
}

// Most faces that are like no other are bystanders, so they are folded away.
function Unnamed({ unfolded }: { unfolded: boolean }): ComponentChild {
  const [isOpen, setOpen] = useState(unfolded);
  const singles =
    useData<{ total: number }>(address("clusters", { max_size: 1, limit: 0 })).data?.total ?? 0;
  const toggle = (): void => {
    setOpen(!isOpen);
    remember("people", { show: "unnamed", singles: isOpen ? "" : 1 });
  };
  return (
    <>
      <Clusters
        sizes={{ min_size: 2 }}
        empty={
          !(isOpen && singles > 0) && (
            <Empty title="No group is waiting for a name">
              <a href={link("review")}>Review</a> the names, or{" "}
              <a href={link("library")}>add more photos</a>.
            </Empty>
          )
        }
      />
      {singles > 0 && (
        <p class="bar middle">
          <button aria-expanded={isOpen} onClick={toggle}>
            {isOpen ? "Fold away" : "Show"}{" "}
            {counted(singles, "face that appears", "faces that appear")} only once
          </button>
        </p>
      )}
      {isOpen && <Clusters sizes={{ max_size: 1 }} />}
    </>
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
      idAt={(index) => people[index]?.name}
      cell={(index) => card(people[index])}
    />
  );
}

const byName = new Intl.Collator(undefined, { numeric: true });

function Named({ hidden = false, typed }: { hidden?: boolean; typed: string }): ComponentChild {
  const [filter, setFilter] = useState(typed);
  const loading = useData<{ people: Person[] }>("people");
  if (!loading.data) return <Pending {...loading} />;
  const everyone = loading.data.people;
  if (everyone.length === 0 && !hidden)
    return <Empty title="Nobody has a name yet">Type one under an unnamed group.</Empty>;
  const people = everyone.filter((person) => person.hidden === hidden);
  if (people.length === 0 && hidden) return null;
  const fitting = filter.trim() ? everyone.filter(({ name }) => fitsName(filter, name)) : everyone;
  const matching = fitting
    .filter((person) => person.hidden === hidden)
    .sort((a, b) => byName.compare(a.name, b.name));
  const elsewhere = hidden ? 0 : fitting.length - matching.length;
  const [only] = matching.length === 1 ? matching : [];
  return (
    <>
      <p class="bar start">
        <input
          type="search"
          aria-label="Filter by name"
          placeholder={`Filter ${counted(people.length, "person", "people")}`}
          value={filter}
          onInput={({ currentTarget: { value } }) => {
            setFilter(value);
            remember("people", { show: hidden ? "hidden" : "named", filter: value });
          }}
          onKeyDown={({ key, isComposing }) => {
            if (key === "Enter" && !isComposing && only)
              location.assign(link("person", { name: only.name }));
          }}
        />
        {elsewhere > 0 && (
          <a href={link("people", { show: "hidden", filter })}>
            {counted(elsewhere, "hidden person", "hidden people")}
            {filter && (elsewhere === 1 ? " matches" : " match")}
          </a>
        )}
      </p>
      {matching.length + elsewhere === 0 && <Empty title={`No name has “${filter}” in it`} />}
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
  useEffect(() => remember("people", { ...Object.fromEntries(query), show: shown }), []);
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
            the whole group gets it, and you go on with the next.
          </p>
          {waiting ? (
            <Empty title="Looking for faces">They are grouped by person when that is done.</Empty>
          ) : (
            <Unnamed unfolded={query.has("singles")} />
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
