"""Common TeX commands and the characters they stand for. LaTeX defines them all without a package."""


def _table(pairs: str) -> dict[str, str]:
    """From "name character name character ...". Of two names for one character, the first is the one written."""
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


ACCENTS = _table(
    "` \u0300 ' \u0301 ^ \u0302 ~ \u0303 = \u0304 u \u0306 . \u0307 \" \u0308 r \u030a H \u030b v \u030c "
    "d \u0323 c \u0327 k \u0328 b \u0331 textcommabelow \u0326"
)
MATH_ACCENTS = _table(
    "hat \u0302 widehat \u0302 tilde \u0303 widetilde \u0303 bar \u0304 overline \u0304 dot \u0307 ddot \u0308 "
    "check \u030c vec \u20d7"
)
LETTERS = _table("ss ß o ø O Ø l ł L Ł ae æ AE Æ oe œ OE Œ aa å AA Å i ı j ȷ")
TEXT_SYMBOLS = LETTERS | _table(
    "textbackslash \\ textbraceleft { textbraceright } textasciitilde ~ textasciicircum ^ textasciigrave ` "
    "textless < textgreater > textbar | textdegree ° textregistered ® texttrademark ™ textcopyright © "
    "pounds £ texteuro € S § P ¶ dag † ddag ‡ ldots … dots …"
)
MATH_SYMBOLS = _table(
    "alpha α beta β gamma γ delta δ varepsilon ε epsilon ϵ zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ lambda λ "
    "mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ varphi φ phi ϕ chi χ psi ψ omega ω "
    "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω "
    "leq ≤ le ≤ geq ≥ ge ≥ neq ≠ ne ≠ ll ≪ gg ≫ approx ≈ sim ∼ simeq ≃ cong ≅ equiv ≡ propto ∝ perp ⊥ parallel ∥ "
    "mid ∣ prec ≺ succ ≻ models ⊨ vdash ⊢ top ⊤ in ∈ notin ∉ ni ∋ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇ cup ∪ cap ∩ "
    "setminus ∖ emptyset ∅ forall ∀ exists ∃ neg ¬ wedge ∧ land ∧ vee ∨ lor ∨ "
    "pm ± mp ∓ times × div ÷ cdot ⋅ cdots ⋯ circ ∘ bigcirc ◯ bullet ∙ ast ∗ star ⋆ diamond ⋄ oplus ⊕ ominus ⊖ "
    "otimes ⊗ odot ⊙ sum ∑ prod ∏ int ∫ oint ∮ partial ∂ nabla ∇ infty ∞ surd √ prime ′ angle ∠ triangle △ "
    "ell ℓ hbar ℏ aleph ℵ wp ℘ Re ℜ Im ℑ dagger † sharp ♯ flat ♭ natural ♮ "
    "rightarrow → to → leftarrow ← leftrightarrow ↔ uparrow ↑ downarrow ↓ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ "
    "longrightarrow ⟶ mapsto ↦ rightleftharpoons ⇌ langle ⟨ rangle ⟩ lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋"
)
OPERATORS = frozenset("log ln lg exp sin cos tan sinh cosh tanh min max inf sup lim det dim deg arg gcd Pr".split())  # noqa: SIM905
NUMBER_SETS = _table("C ℂ H ℍ N ℕ P ℙ Q ℚ R ℝ Z ℤ")  # as \mathbb{R}, which needs amssymb
