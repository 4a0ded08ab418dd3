//! Sets the probe's marks as schedules and systems begin and end.

use std::any::Any;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy_app::App;
use bevy_ecs::{system::RunSystemError, world::World};

use crate::clock::Clock;
use crate::facts::world_facts;
use crate::pen;
use crate::probe::{self, Probe, Unit};
use crate::schedules::{Catalog, Outcome, Turn, Watcher, hook_new_schedules, hook_root};
use crate::world::{self, Suspect, lend, with_mirror};

const BYPASSERS: &CStr = c"the systems that bypass change detection";

pub fn attach(app: &mut App) {
    let Some(root) = app.main().update_schedule else { return };
    let Some(probe) = world::start() else { return };
    pen::draw_into(Some(probe));
    thread_number(); // This thread is the first lane.
    let recorder = Recorder {
        probe,
        catalog: Catalog::new(probe),
        levels: Vec::new(),
        running: None,
        frame: 0,
        clock: Clock::default(),
        has_panicked: false,
    };
    let session = Arc::new(Session {
        probe,
        keeps_threads: std::env::var_os("ORRERY_TIMINGS_ONLY").is_some_and(|value| value == "1"),
        has_lost_executor: false.into(),
        recorder: Mutex::new(recorder),
        parallel_runs: Mutex::default(),
        panicked: OnceLock::new(),
    });
    app.edit_schedule(root, |schedule| session.record(|recorder| hook_root(&session, &mut recorder.catalog, schedule)));
}

/// What the hooks of one app share. It ends with the app's schedules.
pub struct Session {
    probe: Probe,
    pub keeps_threads: bool,
    /// The game has replaced one of ours, or its schedule.
    pub has_lost_executor: AtomicBool,
    recorder: Mutex<Recorder>,
    parallel_runs: Mutex<Vec<ParallelRun>>,
    /// The first system that has panicked beside others.
    panicked: OnceLock<usize>,
}

impl Session {
    /// Does nothing once the recording has ended. Nor within an edit, whose observers may run schedules.
    pub fn record(&self, work: impl FnOnce(&mut Recorder)) {
        if let Ok(mut recorder) = self.recorder.try_lock()
            && probe::orrery_problem(self.probe).is_null()
        {
            work(&mut recorder);
        }
    }

    /// Once the recording has ended, Bevy gets its clock back.
    pub fn tidy_up(&self, world: &mut World) {
        if !probe::orrery_problem(self.probe).is_null()
            && let Ok(mut recorder) = self.recorder.try_lock()
        {
            recorder.clock.release(world);
        }
    }

    fn parallel_runs(&self) -> std::sync::MutexGuard<'_, Vec<ParallelRun>> {
        self.parallel_runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        pen::draw_into(None);
        world::stop();
    }
}

fn thread_number() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    thread_local!(static NUMBER: u32 = COUNT.fetch_add(1, Relaxed));
    NUMBER.with(|number| *number)
}

struct Ending {
    turn: Turn,
    failure: Option<String>,
}

impl Ending {
    fn of(outcome: &Outcome<()>) -> Self {
        match outcome {
            Ok(()) => Self { turn: Turn::Ran, failure: None },
            Err(RunSystemError::Skipped(cause)) => {
                let parameter = if world::has_names() { world::short_name(&cause.param) } else { String::new() };
                let reason = format!("its parameter {parameter}{} could not be had: {}", cause.field, cause.message);
                Self { turn: Turn::Skipped(reason.into()), failure: None }
            }
            // A backtrace may follow.
            Err(RunSystemError::Failed(error)) => {
                Self { turn: Turn::Ran, failure: error.to_string().lines().next().map(str::to_owned) }
            }
        }
    }
}

struct ParallelRun {
    system: usize,
    thread: u32,
    start: u64,
    end: u64,
    ending: Ending,
}

/// A system, or its commands.
#[derive(Clone, Copy)]
struct Running {
    system: usize,
    unit: Unit,
    suspect: Suspect,
    last_schedule: Option<usize>,
}

/// A schedule that is running.
struct Level {
    schedule: usize,
    /// What goes on when it has ended.
    parent: Option<Running>,
    /// So many of its systems are known to have run, or not to.
    settled: usize,
    is_serial: bool,
}

pub struct Recorder {
    probe: Probe,
    pub catalog: Catalog,
    levels: Vec<Level>,
    running: Option<Running>,
    frame: u64,
    clock: Clock,
    has_panicked: bool,
}

impl Recorder {
    /// The set-up of a system's parameters may have changed anything.
    pub fn note_initialisation(&mut self) {
        with_mirror(|mirror| mirror.suspect(Suspect::Everything));
    }

    /// The game may be held within it.
    fn mark(&mut self, world: &mut World, marks: impl FnOnce(Probe)) {
        lend(world, || marks(self.probe));
        self.clock.after_mark(world, probe::orrery_time_held(self.probe));
    }

    fn open_frame(&mut self, session: &Arc<Session>, world: &mut World) {
        hook_new_schedules(session, &mut self.catalog, world, 1);
        self.catalog.list_systems();
        if self.frame == 1 {
            self.probe.describe_world(&world_facts(world, self.catalog.has_threads, session.keeps_threads));
        }
        with_mirror(|mirror| mirror.suspect(Suspect::Everything));
        self.mark(world, |probe| probe::orrery_open_frame(probe));
        self.clock.begin_frame();
    }

    fn close_frame(&mut self, world: &mut World) {
        self.clock.end_frame(world);
        self.catalog.note_idle_schedules(self.frame);
        self.catalog.respell_queries(world);
        with_mirror(|mirror| mirror.suspect(Suspect::Sweep));
        self.mark(world, |probe| {
            probe.blame(Some(BYPASSERS));
            probe::orrery_close_frame(probe);
        });
    }

    pub fn begin_schedule(&mut self, session: &Arc<Session>, world: &mut World, schedule: usize, is_serial: bool) {
        let mut parent = self.end_running(world);
        self.frame += u64::from(self.levels.is_empty());
        let before = parent.as_mut().and_then(|parent| parent.last_schedule.replace(schedule));
        self.catalog.note_run(schedule, self.frame, parent.map(|parent| parent.system), before);
        self.catalog.list_systems();
        if self.levels.is_empty() {
            self.open_frame(session, world);
        }
        self.levels.push(Level { schedule, parent, settled: 0, is_serial });
    }

    pub fn end_schedule(&mut self, session: &Arc<Session>, world: &mut World) {
        self.settle_parallel_runs(session, world);
        hook_new_schedules(session, &mut self.catalog, world, self.levels.len());
        let Some(level) = self.levels.pop() else { return };
        self.catalog.note_skipped(level.schedule, level.settled..self.catalog.schedules[level.schedule].systems.len());
        if let Some(parent) = level.parent {
            self.begin_quietly(world, parent);
        } else if self.levels.is_empty() {
            self.close_frame(world);
        }
    }

    fn begin_quietly(&mut self, world: &mut World, running: Running) {
        self.running = Some(running);
        self.mark(world, |probe| probe::orrery_begin_quietly(probe, running.unit));
    }

    fn end_running(&mut self, world: &mut World) -> Option<Running> {
        let running = self.running.take()?;
        with_mirror(|mirror| mirror.suspect(running.suspect));
        self.mark(world, |probe| probe::orrery_end(probe));
        Some(running)
    }

    /// Returns whether it has run.
    fn note_ending(&mut self, world: &World, system: usize, ending: Ending) -> bool {
        let has_run = ending.turn == Turn::Ran;
        self.catalog.note_turn(system, ending.turn);
        ending.failure.inspect(|failure| self.probe.fail(failure));
        probe::orrery_count_rows(
            self.probe,
            if has_run { with_mirror(|mirror| mirror.rows_of(world, system)) } else { 0 },
        );
        has_run
    }

    /// The world can be read only now that they have all ended, so what they have changed is blamed on them together.
    fn settle_parallel_runs(&mut self, session: &Session, world: &mut World) {
        let mut runs = std::mem::take(&mut *session.parallel_runs());
        if runs.is_empty() || self.levels.is_empty() {
            return;
        }
        runs.sort_by_key(|run| run.start);
        for ParallelRun { system, thread, start, end, ending } in runs {
            if self.note_ending(world, system, ending) {
                let entry = &self.catalog.systems[system];
                probe::orrery_ran(self.probe, entry.unit, thread, start, end);
                with_mirror(|mirror| mirror.suspect(entry.suspect));
            }
        }
        self.mark(world, |probe| probe.blame(None));
    }

    /// The recording is to end within the system that has panicked, so one that ran beside others is marked as running.
    pub fn note_panic(&mut self, session: &Session, world: &mut World, panic: &(dyn Any + Send)) {
        if std::mem::replace(&mut self.has_panicked, true) {
            return;
        }
        if let (Some(&system), None) = (session.panicked.get(), self.running) {
            self.settle_parallel_runs(session, world);
            self.begin_system(world, system);
        }
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        if let Some(line) = message.and_then(|message| message.lines().next()) {
            self.probe.fail_now(&format!("it panicked: {line}"));
        }
    }

    fn find_earlier_writes(&mut self, world: &mut World, system: usize) {
        if matches!(self.catalog.systems[system].suspect, Suspect::System(_))
            && with_mirror(|mirror| mirror.suspect_before(world, system))
        {
            self.mark(world, |probe| probe.blame(Some(BYPASSERS)));
        }
    }

    fn begin_system(&mut self, world: &mut World, system: usize) {
        let entry = &self.catalog.systems[system];
        let (unit, position) = (entry.unit, entry.position);
        self.running = Some(Running { system, unit, suspect: entry.suspect, last_schedule: None });
        if let Some(level) = self.levels.last_mut().filter(|level| level.is_serial && level.settled <= position) {
            self.catalog.note_skipped(level.schedule, std::mem::replace(&mut level.settled, position + 1)..position);
        }
        self.mark(world, |probe| probe::orrery_begin(probe, unit));
    }

    fn end_system(&mut self, world: &mut World, system: usize, ending: Ending) {
        if !self.note_ending(world, system, ending) {
            probe::orrery_hush(self.probe);
        }
        self.end_running(world);
    }
}

pub struct SystemWatcher {
    pub session: Arc<Session>,
    pub number: usize,
    pub unit: Unit,
}

impl SystemWatcher {
    /// Does `work` between the two marks, or without them where no schedule of ours is running it.
    fn between<T>(
        &self,
        world: &mut World,
        begin: impl FnOnce(&mut Recorder, &mut World),
        work: impl FnOnce(&mut World) -> T,
        end: impl FnOnce(&mut Recorder, &mut World, &T),
    ) -> T {
        let mut has_begun = false;
        self.session.record(|recorder| {
            has_begun = recorder.running.is_none() && !recorder.levels.is_empty();
            if has_begun {
                recorder.settle_parallel_runs(&self.session, world);
                begin(recorder, world);
            } else {
                recorder.note_initialisation();
            }
        });
        let result = work(world);
        if has_begun {
            self.session.record(|recorder| end(recorder, world, &result));
        }
        result
    }
}

impl Watcher<()> for SystemWatcher {
    fn run_beside(&self, run: impl FnOnce() -> Outcome<()>) -> Outcome<()> {
        let probe = self.session.probe;
        let start = probe::orrery_now(probe);
        let unwinding = bevy_utils::OnDrop::new(|| _ = self.session.panicked.set(self.number));
        let outcome = if self.session.keeps_threads { pen::as_system(self.unit, run) } else { run() };
        std::mem::forget(unwinding);
        let (end, ending) = (probe::orrery_now(probe), Ending::of(&outcome));
        if self.session.keeps_threads && probe::orrery_problem(probe).is_null() {
            self.session.parallel_runs().push(ParallelRun {
                system: self.number,
                thread: thread_number(),
                start,
                end,
                ending,
            });
        }
        outcome
    }

    fn run_alone(&self, world: &mut World, run: impl FnOnce(&mut World) -> Outcome<()>) -> Outcome<()> {
        self.between(
            world,
            |recorder, world| {
                recorder.find_earlier_writes(world, self.number);
                recorder.begin_system(world, self.number);
            },
            run,
            |recorder, world, outcome| recorder.end_system(world, self.number, Ending::of(outcome)),
        )
    }

    fn apply_commands(&self, world: &mut World, apply: impl FnOnce(&mut World)) {
        let begin = |recorder: &mut Recorder, world: &mut World| {
            let unit = recorder.catalog.systems[self.number].commands;
            let running = Running { system: self.number, unit, suspect: Suspect::Everything, last_schedule: None };
            recorder.begin_quietly(world, running);
        };
        self.between(world, begin, apply, |recorder, world, ()| _ = recorder.end_running(world));
    }
}
