<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\InvalidArgument;
use TokenWindow\Internal\Check;
use TokenWindow\Internal\Documents;
use TokenWindow\Internal\Output;
use TokenWindow\Internal\Packer;
use TokenWindow\Internal\Paths;

/**
 * Packing: documents of any size stream into one token file (F1 to F6).
 *
 * The old output stays until the new one is complete. One that Pack did not write is replaced only with $force.
 * A tokenizer of your own needs encode(), $endOfText and $largestId, and is given each document whole.
 */
final class Pack
{
    /**
     * Packs each file as a document or, with $field, that key of each of its JSON Lines.
     *
     * Without $special, a file may hold the end of text but no other marker, and a field may hold none.
     *
     * @param list<string> $paths files, pipes or 'php://stdin'
     * @param (callable(int): mixed)|null $progress is told how many more bytes of text have been read
     * @param 'between'|'before'|'after' $separator where the end-of-text ID stands
     * @param (callable(string): mixed)|null $warn is told of input that packs, but was probably not meant
     * @param bool $asText packs a file that looks like JSON or UTF-16
     * @SuppressWarnings(PHPMD.ExcessiveParameterList) they are the command's options, given by name
     */
    public static function files(
        array $paths,
        string $output,
        ?object $tokenizer = null,
        ?string $special = null,
        ?callable $progress = null,
        bool $force = false,
        ?string $field = null,
        string $separator = 'between',
        ?callable $warn = null,
        bool $asText = false,
    ): TokenFile {
        if ($asText && $field !== null) {
            throw new InvalidArgument('give a field, or pack the files as text, but not both');
        }
        $special ??= $field === null ? null : 'reject';
        $packer = new Packer($tokenizer ?? new Tokenizer(), $special, $separator);
        Check::isList('paths', $paths);
        foreach ($paths as $path) {
            if (Paths::identity($path) === null) { // reported now, not hours into the run
                throw new InvalidArgument("$path: no such file");
            }
        }
        $documents = $field === null
            ? Documents::ofFiles($paths, $asText, $progress, $warn)
            : Documents::ofField($paths, $field, $progress);
        return (new Output($output, $force, $paths))->write($documents, $packer);
    }

    /**
     * Packs each string as a document, as it is. The other arguments are those of files().
     *
     * Without $special, a string that holds a marker is refused, since it would split the document.
     *
     * @param iterable<string> $texts
     */
    public static function documents(
        iterable $texts,
        string $output,
        ?object $tokenizer = null,
        ?string $special = null,
        bool $force = false,
        string $separator = 'between',
        ?callable $warn = null,
    ): TokenFile {
        $packer = new Packer($tokenizer ?? new Tokenizer(), $special ?? 'reject', $separator);
        return (new Output($output, $force))->write(Documents::ofTexts($texts, $warn), $packer);
    }
}
