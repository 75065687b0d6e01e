"""The parts of docstrings that many public names share, written once."""

_DATA = """
        data : DataFrame, array, path or fitted result
            A pandas or polars DataFrame, a 2-D array (its columns are named x1, x2, …), a file
            path, or a fitted result of statsmodels, linearmodels, pyfixest or lifelines. For data
            larger than memory, a Dask DataFrame or anything that `Design.from_chunks` takes; a
            large file is read in pieces. An analysis also takes a `Design`."""
_FORMULA = """
        formula : str, optional
            Such as ``"y ~ a*b + I(a**2) + C(region)"``. It runs as Python, so use only formulas
            that you trust. Without one, every other column but an identifier is a predictor.
            Fixed effects after a bar, as in ``"y ~ a + b | firm + year"``, are absorbed."""
_LINEAR = """
        response : str or array, optional
            A column name, or a value for each row. It is kept out of the predictors.
        weights : str or array, optional
            A column name, or a weight for each row.
        intercept : bool, default True
            False leaves the intercept out, unless the data has a constant column of its own."""
_GENERALISED = """
        family : str or statsmodels family, optional
            For a generalised linear model: "binomial", "poisson", "gamma" and others, with any
            link in brackets, as in "gamma(log)".
        offset : str or array, optional
            Added to the linear predictor: a column name, an expression such as "log(exposure)",
            or a value for each row."""

SHARED = {
    "model": _DATA + _FORMULA + _LINEAR + _GENERALISED,
    "model_without_data": _FORMULA + _LINEAR + _GENERALISED,
    "linear_model": _DATA + _FORMULA + _LINEAR,
    "cov": """
        cov : {"classical", "HC0", "HC1", "HC2", "HC3"}, optional
            The standard errors. By default a fitted result keeps its own, and others are classical.
        """,
    "cluster": """
        cluster : str or array, optional
            A column name or a value for each row, for clustered standard errors.
        """,
    "unpenalized": """
        unpenalized : str or list of str, optional
            Terms or columns that ridge does not shrink, such as a treatment among collinear
            controls.
        """,
    "ridge_scaling": """
        scaling : {"correlation", "unit_length", "raw"}, optional
            Of X before λ is added. "correlation", the default with an intercept, centres X,
            scales it to unit length and leaves the intercept unpenalised. The other two include
            and penalise the column of ones. Coefficients are always reported in the data's units.
        """,
    "thresholds": """
        thresholds : str, pair of float or Thresholds, default "simulated"
            The moderate and severe limits for the largest k². "simulated" takes them from the
            bundled simulation, "bounds" from a proof, and "author" from public code by an author
            of Rodríguez Sánchez et al. (2021).
        """,
    "vif_limit": """
        vif_limit : float, default 10
            The VIF above which a slope counts as harmed, and is marked. Many courses use 5.
        """,
    "focus": """
        focus : str or list of str, optional
            The variables, terms or single columns whose slopes you care about. If they are
            unharmed, the verdict says that nothing need be done.
        """,
    "level": """
        level : float, default 0.95
            The confidence level: at least 0.5, and under 1.
        """,
    "labels": """
        labels : dict, optional
            The printed name of a variable, term or column, such as ``{"educ": "Schooling"}``. A
            variable's label carries into its powers, levels and interactions.
        """,
    "title_and_notes": """
        title : str or bool, default True
            A title of your own, or False for none.
        notes : bool, default True
            False leaves out the notes under the figure.
        """,
    "path_and_mark": """
        path : RidgePath
            From `ridge`. With many predictors, the worst dozen are drawn.
        mark : float or str, optional
            A λ to mark, or the name of a rule of `RidgePath.choose`.
        """,
    "ax": """
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default on a new figure.
        """,
    "axes": """
        matplotlib.axes.Axes
            The axes drawn on. Save them with ``ax.figure.savefig``.
        """,
    "bad_path_or_mark": """
        StewartError
            If `path` is not from `ridge`, or `mark` is no λ or rule that the model can have.
        """,
    "bad_diagnosis": """
        StewartError
            If `diagnosis` is not from `diagnose`.
        """,
    "exported": """
        result : result, DataFrame or Series
            What any analysis returns, or a table. Its ``attrs["notes"]`` are printed under it.
        """,
    "export_options": """
        **options
            The keywords of `export`: `labels`, `caption`, `label`, `interval`, `stars`,
            `decimals`, `full` and `table`.
        """,
    "bad_export": """
        StewartError
            If `result` is not a result or a table, or an option does not suit it.
        """,
    "reproduction": """
        Reproduction
            It displays our figures beside the printed ones. Its parts, ``estimates`` and
            ``diagnostics``, each have a ``to_frame``, and ``fits`` is the `Comparison` behind them.
        """,
    "lesson_lam": """
        lam : float, default 0
            The ridge constant, on the correlation scale.
        """,
    "lesson_seed": """
        seed : int, default 1
            The seed of the draws.
        """,
    "bad_setting": """
        StewartError
            If a value is out of its range, here or when a trait is set.
        """,
    "exercises": """
        exercises : str or list of str, optional
            Names of exercises or chapters, or "all". By default, a first set.
        """,
    "marked_course": """
        >>> import tempfile
        >>> from stewart_widgets import classroom
        >>> with tempfile.TemporaryDirectory() as course:
        ...     papers = classroom.make(["007"], course, exercises="nudge")
        ...     marks = classroom.grade(course, f"{course}/students")  # handed in blank
        """,
    "install": """
        install : str, optional
            What a notebook installs with pip in its first cell, as Colab needs.
        """,
    "overwrite": """
        overwrite : bool, default False
            Whether to replace a file that is already there.
        """,
    "design_used": """
        design : Design
            The model, which any other analysis takes in place of data.
        """,
    "scaling_used": """
        scaling : str
            How X was scaled: "correlation", "unit_length" or "raw".
        """,
    "limits_used": """
        thresholds : Thresholds or None
            The limits for the largest k². None where the intercept is not in X, since k² is then
            a VIF.
        vif_limit : float
            The VIF above which a slope counts as harmed.
        """,
    "fit_attributes": """
        coef : Series
        standardized : Series
        se : Series
        covariance : DataFrame
        r_squared : float
        df : float
        intercept : bool
        """,
    "widget_methods": """
        html
        save_html
        observe
            Call a function whenever a trait changes, as for any ipywidget.
        unobserve
            Stop calling it.
        close
            Take the widget off the screen and out of the kernel.
        """,
    "refusal": """
        StewartError
            If the data cannot be read without a guess, or the model or an option does not suit
            them. The message names the cause.
        """,
}
