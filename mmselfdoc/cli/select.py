"""Choose the pages most worth labelling, and write them out for a labelling tool."""

import argparse
import shlex

from mmselfdoc.cli import arguments
from mmselfdoc.selection import MAX_PAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_pages(parser)
    arguments.add_output(parser)
    parser.add_argument(
        "-n", type=arguments.positive, required=True, help="how many pages to choose"
    )
    parser.add_argument(
        "--model",
        metavar="MODEL",
        help="a pretrained.pth, or a detector, which adds its doubts and pre-annotations",
    )
    parser.add_argument(
        "--labelled",
        nargs="+",
        default=(),
        metavar="PAGES",
        help="pages that have labels already: the choice adds to them",
    )
    parser.add_argument(
        "--max-pages",
        type=arguments.positive,
        default=MAX_PAGES,
        metavar="N",
        help="the most pages to look at, sampled across documents (default: %(default)s)",
    )
    parser.add_argument("--seed", type=arguments.seed, default=0)
    arguments.add_imports(parser)


def run(args: argparse.Namespace) -> int:
    from mmselfdoc.apis.select import select
    from mmselfdoc.cli.printing import report_skipped
    from mmselfdoc.formats.problem import plural

    arguments.import_user_modules(args)
    result = select(
        args.pages,
        args.out,
        args.n,
        model=args.model,
        labelled=args.labelled,
        max_pages=args.max_pages,
        seed=args.seed,
        overwrite=args.overwrite,
        images=args.images,
    )
    count, folder = len(result.pages), result.folder
    short = f": there are no {args.n:,} to choose" if count < args.n else ""
    print(f"Chose {plural(count, 'page')} of {plural(result.documents, 'document')}{short}.")
    if result.blank or result.duplicates:
        print(f"Left out: {result.blank:,} blank, {plural(result.duplicates, 'duplicate')}.")
    print(f"Pages: {folder.pages}\nContact sheet: {folder.sheet}\nSources: {folder.manifest}")
    if folder.tasks.exists():
        print(f"Pre-annotations for Label Studio: {folder.tasks}")
    images = shlex.quote(str(folder.pages))
    print(f"Label the pages, then: mmselfdoc fit PAGES --labels LABELS --images {images} --out DIR")
    return report_skipped(result.skipped)
