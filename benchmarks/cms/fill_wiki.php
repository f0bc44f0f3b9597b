<?php
// Fills the MediaWiki in MW_INSTALL_PATH with the JSON on standard input.
require getenv('MW_INSTALL_PATH') . '/maintenance/Maintenance.php';

use MediaWiki\MediaWikiServices;

class FillWiki extends Maintenance {
    public function execute() {
        $wiki = json_decode(stream_get_contents(STDIN), true);
        $services = MediaWikiServices::getInstance();
        $user = User::newFromName('Redaktion');
        $page = fn ($title) => $services->getWikiPageFactory()->newFromTitle(Title::newFromText($title));
        foreach ($wiki['uploads'] as $number => [$name, $body]) {
            file_put_contents($path = tempnam(wfTempDir(), 'upload'), $body);
            $file = $services->getRepoGroup()->getLocalRepo()->newFile($name);
            $file->upload($path, '', 'Eine Tabelle', 0, false, wfTimestamp(TS_MW, time() - 100 + $number), $user);
            DeferredUpdates::doUpdates();
        }
        foreach ($wiki['edits'] as [$title, $text, $summary]) {
            $page($title)->doUserEditContent(new WikitextContent($text), $user, $summary, EDIT_AUTOSUMMARY);
        }
        foreach ($wiki['deletions'] as [$title, $reason]) {
            $page($title)->doDeleteArticleReal($reason, $user);
        }
        foreach ($wiki['hidden'] as $title) {
            $first = $services->getRevisionLookup()->getFirstRevision(Title::newFromText($title));
            $this->getDB(DB_PRIMARY)->update('revision', ['rev_deleted' => 1], ['rev_id' => $first->getId()]);
        }
    }
}

$maintClass = FillWiki::class;
require RUN_MAINTENANCE_IF_MAIN;
