/** The user's guide in a dialog: its contents, a page of it, or what a search finds. */
import { ArrowLeft, BookOpen } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useMemo, useRef } from "react";
import { create } from "zustand";
import { openExampleFlow } from "../flow/examples";
import type { FlowDocument, Guide, GuidePage } from "../generated/types";
import { closeDialog, showDialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/toasts";
import { pluralize } from "../ui/words";
import { findInGuide, loadGuide, passagesIn } from "./guide";
import { LessonList } from "./LessonList";
import { useMayLearn } from "./progress";
import { HOME, placeOf, TOPIC_PREFIX } from "./topics";

/** One stop of the reader's way. It remembers its search and how far it was scrolled, for going back. */
interface Visit {
  topic: string;
  passage?: number;
  query?: string;
  scrolled?: number;
}

const useVisits = create<{ current: Visit; earlier: Visit[] }>(() => ({ current: { topic: HOME }, earlier: [] }));

const visit = (next: Visit) =>
  useVisits.setState(({ current, earlier }) => ({ current: next, earlier: [...earlier, current] }));
const goBack = () => useVisits.setState(({ earlier }) => ({ current: earlier.at(-1), earlier: earlier.slice(0, -1) }));

function Links({ to }: { to: Array<{ topic: string; title: string }> }) {
  return (
    <ul className="guide-contents">
      {to.map(({ topic, title }) => (
        <li key={topic}>
          <a href={TOPIC_PREFIX + topic}>{title}</a>
        </li>
      ))}
    </ul>
  );
}

function Page({ page: { sections } }: { page: GuidePage }) {
  return sections.map(({ topic, html }, index) => (
    <section key={topic} data-topic={topic}>
      {/* biome-ignore lint/security/noDangerouslySetInnerHtml: the build wrote it, from the project's own docs */}
      <div dangerouslySetInnerHTML={{ __html: html }} />
      {index === 0 && sections.length > 4 && (
        <nav aria-label="On this page">
          <Links to={sections.slice(1)} />
        </nav>
      )}
    </section>
  ));
}

function Results({ guide, query }: { guide: Guide; query: string }) {
  const found = useMemo(() => findInGuide(guide, query), [guide, query]);
  return (
    <>
      <p className="help" role="status">
        {found.length > 0 ? pluralize(found.length, "result") : "Nothing found. Try fewer words, or other ones."}
      </p>
      <ul className="guide-results">
        {found.map(({ entry: { topic, title, page }, passage, excerpt }) => (
          <li key={topic}>
            <a href={TOPIC_PREFIX + topic} data-passage={passage}>
              <strong>{title}</strong> {page !== title && <small>{page}</small>}
              <span>{excerpt}</span>
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}

/** Scrolls to the section, or to the passage of it that a search found, and marks that. */
function reveal(body: HTMLElement, topic: string, { passage = -1, scrolled }: Visit): void {
  const section = [...body.querySelectorAll<HTMLElement>("[data-topic]")].find((each) => each.dataset.topic === topic);
  const found = section && passagesIn(section)[passage];
  body.querySelector("[data-found]")?.removeAttribute("data-found");
  found?.setAttribute("data-found", "");
  const top = (found ?? section ?? body).getBoundingClientRect().top - body.getBoundingClientRect().top;
  body.scrollTop = scrolled ?? (section ? body.scrollTop + top - (found ? body.clientHeight / 3 : 0) : 0);
}

function Reader({ guide }: { guide: Guide }) {
  const { current, earlier } = useVisits();
  const body = useRef<HTMLElement>(null);
  const mayLearn = useMayLearn();
  const query = current.query?.trim();
  const { page, section } = placeOf(guide, current.topic);

  // Not a layout effect, since nothing has a size until the dialog has opened.
  useEffect(() => {
    if (!body.current) return;
    reveal(body.current, section, current);
    // The link that was followed is gone, and the keys should scroll what it led to.
    if (page && !query && current.query === undefined) body.current.focus({ preventScroll: true });
  }, [current, section, page, query]);

  function onClick(event: MouseEvent) {
    const target = (event.target as Element).closest<HTMLElement>(`a[href^="${TOPIC_PREFIX}"], [data-example]`);
    if (!target) return;
    event.preventDefault();
    const { example, passage } = target.dataset;
    if (example) openExampleFlow(guide.examples[example] as FlowDocument).then(closeDialog, showError);
    else visit({ topic: String(target.getAttribute("href")).slice(TOPIC_PREFIX.length), passage: Number(passage) });
  }
  function onSearchKey({ key }: KeyboardEvent) {
    if (key === "Enter" && query) body.current?.querySelector("a")?.click();
  }

  return (
    <div className="guide">
      <div className="row">
        <IconButton icon={ArrowLeft} label="Back" disabled={earlier.length === 0} onClick={goBack} />
        <button type="button" className="quiet" onClick={() => visit({ topic: HOME })}>
          <BookOpen size={14} /> Contents
        </button>
        <input
          type="search"
          aria-label="Search the guide"
          placeholder="Search the guide"
          value={current.query ?? ""}
          onChange={({ target }) => useVisits.setState({ current: { topic: current.topic, query: target.value } })}
          onKeyDown={onSearchKey}
        />
      </div>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: it takes the clicks of the links and buttons within it */}
      <article
        ref={body}
        aria-label={query ? "Search results" : (page?.title ?? "Contents")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        data-may-learn={mayLearn}
        onClick={onClick}
        onScroll={({ currentTarget }) => Object.assign(current, { scrolled: currentTarget.scrollTop })}
      >
        {query ? (
          <Results guide={guide} query={query} />
        ) : page ? (
          <Page key={page.name} page={page} />
        ) : (
          <>
            {mayLearn && <LessonList />}
            <h3>The guide</h3>
            <Links to={guide.pages.map(({ name, title }) => ({ topic: name, title }))} />
          </>
        )}
      </article>
    </div>
  );
}

export async function showGuide(topic?: string): Promise<void> {
  const guide = await loadGuide();
  if (topic) useVisits.setState({ current: { topic }, earlier: [] });
  showDialog({ title: "Help", size: "wide", body: <Reader guide={guide} /> });
}
