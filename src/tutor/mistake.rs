//! Why an answer is wrong, and the mistakes that many tasks share.

use super::Witness;
use crate::engine::model::NoTable;
use crate::format::Span;
use crate::format::wording::counted;

/// A kind of mistake. Its name, in lower case with dashes, is stable: `answer --json` gives it, and
/// marking counts a class's mistakes by it. `tests/wrong_answers.toml` has an example of each.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Code {
    // In several chapters
    Blank,
    EarlierPartWrong,
    EmptyCell,
    NotEquivalent,
    NotProved,
    NotSplit,
    RuledOut,
    StateMissing,
    StateTooMany,
    TooLarge,
    TransitionMissed,
    UndefinedInput,
    WrongKind,
    WrongLength,
    WrongOutput,
    WrongState,
    WrongTarget,
    WronglyNone,

    // In the shapes of answers
    EndedTooSoon,
    LeafNotEnded,
    NodeWithoutParent,
    NotDeterministic,
    StateInNoGroup,
    StateInTwoGroups,
    Unreadable,
    WrongReason,
    WrongVector,

    // Missions and questions of understanding
    BugSurvives,
    NoSlipThere,
    WrongOption,

    // Machines
    ChangedTransition,
    InitialStatePicked,
    InventedTransition,
    IsolatedStateMissed,
    LabelCopied,
    LeftUndefined,
    MissedTransition,
    PropertyClaimed,
    PropertyMissed,
    ReachableStatePicked,
    SwappedHalves,
    UnreachableStateMissed,
    WrongDegree,

    // Minimization
    EquivalentStatesParted,
    GroupsMerged,
    NotMinimal,
    PairMarkedTooSoon,
    PairNotMarked,
    SameAnswer,
    SplitTooSoon,
    StoppedTooSoon,
    UnreachableStateKept,
    WrongGroupOfTarget,

    // Moore machines and acceptors
    AcceptedWordMissed,
    EmptyMoveMissed,
    FirstOutputMissing,
    NotAsDescribed,
    RowMissing,
    WordNotAccepted,
    WrongAccepting,

    // Telling states apart
    ConfusesTwoStates,
    MergesTwoStates,
    MissingRow,
    SplitTooFar,

    // Suites
    FaultMasked,
    FaultNotReached,
    FaultNotShown,
    TargetNotChecked,
    FaultsHideEachOther,
    HiddenStateNotChecked,
    NeedlessReset,
    NoEmptyWord,
    RevealingTestLeftOut,
    StateMissed,
    StateNotChecked,
    TargetNotIdentified,
    TransitionNotChecked,

    // Nondeterminism
    CommonAnswer,
    EarlierRelationHolds,
    FaultNotForced,
    ImpossibleAnswer,
    ImpossibleState,
    MissedHiddenChoice,
    MissingAnswer,
    MissingState,
    MutantSurvives,
    RelationFails,
    SameAnswers,
    StopsElsewhere,
    VisibleChoice,

    // Paths
    EventLacking,
    MissingWalk,
    NotASum,
    NotAWalk,
    NotFirst,
    NotSmallest,
    WrongEnd,

    // Extended machines
    CanBeKept,
    ClassCutsOff,
    ClassesCanJoin,
    FeedsKept,
    GuardFails,
    GuardFalse,
    LabelFails,
    LeavesPath,
    NeedlessVariable,
    NeedsContext,
    NeedsNoContext,
    NotInTheSlice,
    NotReached,
    NotShown,
    ReadByGuard,
    ReadsVariable,
    SameValues,
    TooFew,
    TooMany,
    TooStrong,
    TooWeak,
    WrongClass,
    WrongGuard,
    WrongInput,
    WrongInputCount,
    WrongProduct,
    WrongTransition,
    WrongUpdate,
    WrongValue,

    // Statecharts
    AndKept,
    ConfigurationMissing,
    DefaultEntry,
    DroppedEvent,
    ExclusiveStates,
    FeasiblePair,
    HistoryForgotten,
    InfeasiblePair,
    LeafExtended,
    LeftForNoReason,
    NoPair,
    NotCovered,
    OrChanged,
    RealTransition,
    RegionMissing,
    RegionNotHung,
    WrongOrder,

    // Learning
    AgainstObservation,
    ApartNodesJoined,
    CandidateMissed,
    DoorStaysShut,
    GuessUntested,
    NoCounterexample,
    NotObserved,
    WrongCut,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub code: Code,
    /// One concrete reason, which says what to change.
    pub reason: String,
    pub witness: Option<Witness>,
    /// Cells to mark in the tables on screen, each by its row's and its column's label.
    pub cells: Vec<(String, String)>,
    /// For text that could not be read: the place in the part's text.
    pub unreadable: Option<Span>,
}

impl Mistake {
    pub fn new(code: Code, reason: impl Into<String>) -> Self {
        Self {
            code,
            reason: reason.into(),
            witness: None,
            cells: Vec::new(),
            unreadable: None,
        }
    }

    /// "None" was the answer, though some word `does` what is asked.
    pub fn wrongly_none(does: &str) -> Self {
        Self::new(
            Code::WronglyNone,
            format!("Some word {does}. That you found none is no proof."),
        )
    }

    /// An answer to a word that has not one output for each input.
    pub fn wrong_length(outputs: usize, inputs: usize) -> Self {
        let given = counted(outputs, "output");
        Self::new(
            Code::WrongLength,
            format!("You gave {given}. Each input gives one, so there are {inputs}."),
        )
    }

    /// A word that meets a gap. `word` names it, and `gets` says whether it must or only may.
    pub fn undefined_input(word: &str, gets: &str, state: &str, input: &str) -> Self {
        Self::new(
            Code::UndefinedInput,
            format!("{word} {gets} to {state}, which has no transition on {input}."),
        )
        .at_cell(state, input)
    }

    /// A machine that is past the limits.
    pub fn too_large(why: NoTable) -> Self {
        Self::new(Code::TooLarge, format!("In your answer {why}."))
    }

    pub fn shown_by(mut self, witness: Witness) -> Self {
        self.witness = Some(witness);
        self
    }

    pub fn at_cell(mut self, row: &str, column: &str) -> Self {
        self.cells.push((row.to_owned(), column.to_owned()));
        self
    }

    /// Whether the answer is unfinished or cannot be read, rather than wrong in what it says.
    pub fn is_of_form(&self) -> bool {
        self.unreadable.is_some() || [Code::Blank, Code::EmptyCell].contains(&self.code)
    }
}
